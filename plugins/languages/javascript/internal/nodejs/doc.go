// Package nodejs is what the JavaScript runners share.
//
// A [Framework] says how to start one test framework with cupel's helpers in it.
// The helpers read a job from a file and append events to another, and this
// package turns those into results, the same way for every framework.
//
// A cold run starts the framework for one job. A warm host stays, and between
// jobs forgets its modules and restores its globals. Whenever a host's answer is
// in doubt, the job is run again cold.
package nodejs

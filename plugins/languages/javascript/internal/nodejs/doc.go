// Package nodejs is what the JavaScript runners share.
//
// A [Framework] says how to start one test framework with cupel's helpers in it.
// The helpers read a request from a file and append events to another, and this
// package turns those into results, the same way for every framework.
//
// The fast path is built from package worker. Node can't fork, so a server runs each
// trial itself, and then forgets its modules and restores its globals. Whenever a
// server's answer is in doubt, the trial is run again in a new process.
package nodejs

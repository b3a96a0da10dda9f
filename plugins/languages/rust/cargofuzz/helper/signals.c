// Linked into each fuzz target. Without a sanitizer no handler has a stack to run on after
// an overflow, so the process would die before libFuzzer has saved the input.

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// libFuzzer's handler of SIGABRT runs on it too.
static char spare_stack[1 << 20];

static void on_fault(int number, siginfo_t *info, void *context) {
  static const char message[] = "\ncupel: a stack overflow or another bad memory access\n";
  (void)number, (void)info, (void)context;
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  abort();
}

// libFuzzer calls a handler that it finds in place, if that has SA_SIGINFO.
__attribute__((constructor)) static void catch_faults(void) {
  struct sigaction action;
  stack_t stack = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
  // A sanitizer has its own.
  if (sigaction(SIGSEGV, NULL, &action) != 0 || action.sa_handler != SIG_DFL || sigaltstack(&stack, NULL) != 0) {
    return;
  }
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, NULL);
}

#include "support/harness.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int start_child(int (*body)(void *argument), void *argument)
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0) return child;
    // A failed assertion must end the child, not return it to the list of tests.
    setenv("CMOCKA_TEST_ABORT", "1", true);
    const int status = body(argument);
    fflush(NULL);
    _exit(status);
}

int finish_child(int child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

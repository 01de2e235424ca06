/* Runs /in/program in the sandbox, and prints the signal that ended it (or 0), its peak memory in
 * kilobytes and its processor time in microseconds. Python can't measure these from outside: a
 * child's peak memory starts at its parent's. GNU time rounds to 10 ms, longer than most runs. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        /* The loader binds a library's function at its first call, and logs that in bound.PID. */
        char *environment[] = {"LD_DEBUG=bindings", "LD_DEBUG_OUTPUT=/tmp/bound", NULL};
        int output = open("/tmp/output", O_WRONLY | O_CREAT, 0600);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        execle("/in/program", "program", (char *)NULL, environment);
        _exit(127);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0)
        return 1;
    /* Children that it left would use up the processes that the tools after it need. */
    kill(-child, SIGKILL);
    while (waitpid(-child, NULL, 0) > 0)
        continue;
    long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
    long microseconds = seconds * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    printf("%d %ld %ld\n", WIFSIGNALED(status) ? WTERMSIG(status) : 0, used.ru_maxrss, microseconds);
    return 0;
}

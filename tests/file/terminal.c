/* Usage: terminal PROGRAM ARGUMENT...
 * Runs the program with a terminal as its standard error, and copies what that shows to its own. */
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for posix_openpt

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NO_TERMINAL = 77, NOT_RUN = 127 };

int main(int count, char **words) {
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    if (screen < 0 || grantpt(screen) != 0 || unlockpt(screen) != 0) return NO_TERMINAL;
    const char *name = ptsname(screen);
    const int terminal = name ? open(name, O_RDWR | O_NOCTTY) : -1;
    if (terminal < 0) return NO_TERMINAL;
    const pid_t child = count > 1 ? fork() : -1;
    if (child < 0) return NOT_RUN;
    if (child == 0) {
        if (dup2(terminal, STDERR_FILENO) >= 0) execv(words[1], words + 1);
        _exit(NOT_RUN);
    }
    close(terminal);
    char shown[4096];
    for (ssize_t size = 0; (size = read(screen, shown, sizeof shown)) > 0;)
        fwrite(shown, 1, (size_t)size, stderr);
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : NOT_RUN;
}

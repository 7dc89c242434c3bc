/* Runs each program of a batch in a child process, and writes their exit statuses to a file, one a line. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED = 128, LIMIT_IN_SECONDS = 60 };

extern int (*const programs[])(int, char **);

int main(int count, char **arguments) {
  FILE *statuses = fopen(arguments[1], "w");
  for (int index = 0; programs[index]; index++) {
    if (fork() == 0) {
      alarm(LIMIT_IN_SECONDS);
      _Exit(programs[index](1, arguments));
    }
    int status;
    wait(&status);
    fprintf(statuses, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status));
  }
}

/* --help and --version. */
#ifndef KRILL_SOLVE_HELP_H
#define KRILL_SOLVE_HELP_H

void print_help(void);
void print_version(void);

#endif

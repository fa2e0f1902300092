/* The options string, and the KRILL_OPTIONS variable that overrides it. */
#ifndef KRILL_SOLVERS_SYSTEM_READ_OPTIONS_H
#define KRILL_SOLVERS_SYSTEM_READ_OPTIONS_H

#include "solvers/options.h"

/* Applies the words of `text`, which may be null, to the program's options in *given, and sets
 * *in_force to those with KRILL_OPTIONS on top. A failure changes neither. */
krill_status krill_read_options(const char *text, krill_options *given, krill_options *in_force);

/* Applies to *nested the defaults, and then those of the outer solver's words that have this
 * prefix. Either text may be null. */
krill_status krill_read_nested_options(const char *defaults, const krill_options *outer,
                                       const char *prefix, krill_options *nested);

/* Every option that is set, a key=value word to a line, in a form that reads back exactly. */
enum { KRILL_OPTIONS_TEXT_SIZE = 2816 };
void krill_options_text(const krill_options *options, char *text, size_t size);

#endif

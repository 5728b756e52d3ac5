/* cmocka, after the headers that it needs. */
#ifndef TESTS_SUPPORT_CMOCKA_H
#define TESTS_SUPPORT_CMOCKA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* This line keeps the formatter from sorting it first. */
#include <cmocka.h>

#endif

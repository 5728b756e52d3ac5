/* The arguments of one call from Python, taken in order. After a fault the takers return zeros, and
   `failed` keeps the kernel from running. Lengths are the package's business, as they are a C
   caller's. */
#ifndef ANISO_PYTHON_CALL_H
#define ANISO_PYTHON_CALL_H

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <stdbool.h>

enum { MOST_ARRAYS = 16 };

typedef struct {
  PyObject *const *arguments;
  Py_ssize_t left;
  bool failed;
  double *own_work;
  size_t work_size, view_count;
  Py_buffer *views;
  PyThreadState *thread;
} call;

typedef enum {
  READ = PyBUF_C_CONTIGUOUS,
  STRIDED = PyBUF_STRIDES,
  WRITTEN = PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE
} array_access;

size_t take_count(call *c);
double take_real(call *c);
/* None is the null pointer. */
void *take_array(call *c, size_t cell_size, array_access access);
void take_struct(call *c, size_t size, void *copy);
/* An array, or the number of doubles to allocate until the call ends. It sets `work_size`. */
double *take_work(call *c);
/* Whether every argument was taken, and none was at fault. */
bool is_ready(call *c);
PyObject *end_call(call *c, PyObject *result);

#endif

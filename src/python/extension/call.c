#include "python/extension/call.h"

#include <stdlib.h>
#include <string.h>

static void fail(call *c, PyObject *kind, const char *cause) {
  PyErr_SetString(kind, cause);
  c->failed = true;
}

static PyObject *next(call *c) {
  if (!c->failed && c->left == 0) fail(c, PyExc_TypeError, "too few arguments");
  if (c->failed) return NULL;
  c->left--;
  return *c->arguments++;
}

size_t take_count(call *c) {
  PyObject *argument = next(c);
  size_t count = argument ? PyLong_AsSize_t(argument) : 0;
  c->failed |= count == (size_t)-1 && PyErr_Occurred();
  return count;
}

double take_real(call *c) {
  PyObject *argument = next(c);
  double real = argument ? PyFloat_AsDouble(argument) : 0;
  c->failed |= real == -1 && PyErr_Occurred();
  return real;
}

void *take_array(call *c, size_t cell_size, array_access access) {
  PyObject *argument = next(c);
  if (!argument || argument == Py_None) return NULL;
  Py_buffer *view = &c->views[c->view_count];
  if (PyObject_GetBuffer(argument, view, (int)access) != 0) {
    c->failed = true;
    return NULL;
  }
  c->view_count++;
  if ((size_t)view->itemsize != cell_size) fail(c, PyExc_TypeError, "an array has the wrong type");
  return c->failed ? NULL : view->buf;
}

void take_struct(call *c, size_t size, void *copy) {
  const void *original = take_array(c, size, READ);
  if (original) memcpy(copy, original, size);
}

double *take_work(call *c) {
  if (c->left > 0 && PyLong_CheckExact(*c->arguments)) {
    c->work_size = take_count(c);
    if (c->failed) return NULL;
    c->own_work = reallocarray(NULL, c->work_size ? c->work_size : 1, sizeof(double));
    if (!c->own_work) fail(c, PyExc_MemoryError, "there is no room for the kernel's workspace");
    return c->own_work;
  }
  double *work = take_array(c, sizeof(double), WRITTEN);
  if (work) c->work_size = (size_t)c->views[c->view_count - 1].len / sizeof(double);
  return work;
}

bool is_ready(call *c) {
  if (!c->failed && c->left > 0) fail(c, PyExc_TypeError, "too many arguments");
  return !c->failed;
}

PyObject *end_call(call *c, PyObject *result) {
  while (c->view_count > 0) PyBuffer_Release(&c->views[--c->view_count]);
  free(c->own_work);
  return result;
}

/* aniso._kernels: the library's functions, constants and structs, as bind.py lists them. */
#include "python/extension/call.h"

#include <stddef.h>

#include "aniso.h"
#include "program/cell_rounding.h"
#include "python/extension/own_blas.h"

#define BINDING(name)                                                                    \
  static PyObject *bound_##name(PyObject *Py_UNUSED(module), PyObject *const *arguments, \
                                Py_ssize_t given)
#define BEGIN                              \
  {.arguments = arguments, .left = given}; \
  Py_buffer views[MOST_ARRAYS];            \
  c.views = views
#define END(answer) return end_call(&c, is_ready(&c) ? (answer) : NULL)

static PyObject *with_lock(PyThreadState *state, aniso_status status) {
  PyEval_RestoreThread(state);
  return PyLong_FromLong(status);
}
#define run_without_lock(kernel) (c.thread = PyEval_SaveThread(), with_lock(c.thread, kernel))

#include "bindings.inc"

BINDING(cell_rounding) {
  call c = BEGIN;
  size_t cells = take_count(&c);
  const double *values = take_array(&c, sizeof(double), READ);
  int bits = (int)take_count(&c);
  END(PyFloat_FromDouble(io_cell_rounding(cells, values, bits)));
}

BINDING(set_threads) {
  call c = BEGIN;
  int threads = (int)take_count(&c);
  END(PyLong_FromLong(own_blas_set_threads(threads)));
}

#define METHOD(name) {#name, (PyCFunction)(void (*)(void))bound_##name, METH_FASTCALL, NULL},
static PyMethodDef methods[] = {METHODS METHOD(cell_rounding) METHOD(set_threads){0}};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "aniso._kernels",
                                        .m_methods = methods};

static bool add(PyObject *module, const char *name, PyObject *value) {
  bool added = PyModule_AddObjectRef(module, name, value) == 0;
  Py_XDECREF(value);
  return added;
}

static bool append(PyObject *list, PyObject *row) {
  bool appended = row && PyList_Append(list, row) == 0;
  Py_XDECREF(row);
  return appended;
}

#define NUMBER(name) &&add(module, #name, PyFloat_FromDouble((double)ANISO_##name))
#define ENUMERATOR(kind, name)                                   \
  &&PyModule_AddIntConstant(module, #name, ANISO_##name) == 0 && \
      append(enumerators, Py_BuildValue("ssi", #kind, #name, ANISO_##name))
#define MEMBER(kind, name, letter)                                                 \
  &&append(members,                                                                \
           Py_BuildValue("snsCnn", #kind, (Py_ssize_t)sizeof(kind), #name, letter, \
                         (Py_ssize_t)sizeof(((kind *)0)->name), (Py_ssize_t)offsetof(kind, name)))

PyMODINIT_FUNC PyInit__kernels(void) {
  own_blas_start();
  PyObject *module = PyModule_Create(&definition);
  if (!module) return NULL;
  PyObject *enumerators = PyList_New(0), *members = PyList_New(0);
  bool done = add(module, "ENUMERATORS", enumerators) && add(module, "MEMBERS", members);
  /* NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a member that is a pointer. */
  if (done NUMBERS ENUMERATORS MEMBERS) return module;
  Py_DECREF(module);
  return NULL;
}

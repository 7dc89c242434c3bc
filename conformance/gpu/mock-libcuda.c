// Stands in for NVIDIA's driver in the test of the command for real GPUs. It knows one kernel, saxpy, and refuses calls
// that the real driver would. With -DNO_DEVICE it finds no GPU; with -DSPOIL it gets a result of the first module wrong.
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With -include cuda.h the compiler checks these functions against the real declarations.
#ifndef CUDA_VERSION
typedef int CUresult, CUdevice, CUdevice_attribute, CUlimit;
typedef unsigned long long CUdeviceptr;
typedef void *CUcontext, *CUmodule, *CUfunction, *CUstream, *CUevent;
#endif

enum { INVALID_VALUE = 1, NOT_INITIALIZED = 3, NO_GPU = 100, INVALID_CONTEXT = 201, INVALID_PTX = 218, NOT_FOUND = 500 };

// A device address is a host address with this bit set, so that it cannot be used in place of one.
#define DEVICE_BIT (1ull << 62)
#define ON_HOST(address) ((void *)((address) ^ DEVICE_BIT))

typedef struct { int number; } Module;

static int initialized, context, modules_loaded, open_objects;
static _Thread_local CUcontext current;
static float clock_milliseconds;

static void *open_object(size_t size) {
  open_objects++;
  return calloc(size, 1);
}

static CUresult close_object(void *object) {
  open_objects--;
  free(object);
  return 0;
}

CUresult cuInit(unsigned flags) {
#ifdef NO_DEVICE
  return NO_GPU;
#endif
  initialized = 1;
  return flags ? INVALID_VALUE : 0;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  *name = (int)error == NO_GPU ? "CUDA_ERROR_NO_DEVICE" : (int)error == NOT_FOUND ? "CUDA_ERROR_NOT_FOUND" : NULL;
  return *name ? 0 : INVALID_VALUE;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal;
  return initialized ? 0 : NOT_INITIALIZED;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  snprintf(name, length, "Mock GPU %d", device);
  return 0;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  *value = 8;
  return attribute == 75 && device == 0 ? 0 : INVALID_VALUE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *result, CUdevice device) {
  *result = (CUcontext)&context;
  return device ? INVALID_VALUE : 0;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) { return device ? INVALID_VALUE : 0; }

CUresult cuCtxSetCurrent(CUcontext chosen) {
  current = chosen;
  return 0;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) { return limit == 0 && value > 0 ? 0 : INVALID_VALUE; }

// The command loads one module at a time, so anything that is still open here has leaked.
CUresult cuModuleLoadData(CUmodule *result, const void *text) {
  if (current != (CUcontext)&context) return INVALID_CONTEXT;
  if (open_objects) return INVALID_VALUE;
  if (!strstr(text, ".target sm_80")) return INVALID_PTX;
  Module *module = open_object(sizeof(Module));
  module->number = modules_loaded++;
  *result = (CUmodule)module;
  return 0;
}

CUresult cuModuleUnload(CUmodule module) { return close_object(module); }

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  *function = (CUfunction)module;
  return strcmp(name, "saxpy") ? NOT_FOUND : 0;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
  *address = (CUdeviceptr)open_object(size) | DEVICE_BIT;
  return 0;
}

CUresult cuMemFree_v2(CUdeviceptr address) { return close_object(ON_HOST(address)); }

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t size) {
  memcpy(ON_HOST(to), from, size);
  return 0;
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t size) {
  memcpy(to, ON_HOST(from), size);
  return 0;
}

// The first module takes 3 microseconds, and the second 2.
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned group_x,
                        unsigned group_y, unsigned group_z, unsigned shared, CUstream stream, void **parameters,
                        void **extra) {
  if (grid_y * grid_z * group_y * group_z != 1 || shared || stream || extra) return INVALID_VALUE;
  float *x = ON_HOST(*(CUdeviceptr *)parameters[0]), *y = ON_HOST(*(CUdeviceptr *)parameters[1]);
  for (unsigned i = 0; i < grid_x * group_x && i < *(unsigned *)parameters[3]; i++)
    y[i] = fmaf(*(float *)parameters[2], x[i], y[i]);
  int is_first = ((Module *)function)->number == 0;
#ifdef SPOIL
  y[5] += is_first;
#endif
  clock_milliseconds += is_first ? 0.003f : 0.002f;
  return 0;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  *event = open_object(sizeof(float));
  return flags ? INVALID_VALUE : 0;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  *(float *)event = clock_milliseconds;
  return stream ? INVALID_VALUE : 0;
}

CUresult cuEventSynchronize(CUevent event) { return event ? 0 : INVALID_VALUE; }

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  *milliseconds = *(float *)end - *(float *)start;
  return 0;
}

CUresult cuEventDestroy_v2(CUevent event) { return close_object(event); }

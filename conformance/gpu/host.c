// Runs kernels on the CPU, which gives the results that the GPUs must match: host LIBRARY LAUNCHES RESULTS.
// The groups run one after the other. Each thread is a coroutine that runs until it has to wait for another.
//
// LAUNCHES holds, for each launch, the name of the function as a blob, the sizes of the grid and of a group, the number
// of arguments, and for each argument whether it is a buffer and a blob. A number has 32 bits; a blob is a length and
// that many bytes. RESULTS receives the bytes of every buffer.
#include <dlfcn.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { MAX_THREADS = 1024, MAX_ARGUMENTS = 32, WARP = 32, STACK_BYTES = 1 << 16 };

typedef struct { unsigned x, y, z; } Extent;
typedef struct { unsigned members, arrived, round; } Meeting;

Extent host_thread, host_group, host_group_size;
_Alignas(16) char host_dynamic_shared[1 << 16];

static void (*entry)(void **);
static void *arguments[MAX_ARGUMENTS];
static ucontext_t scheduler, threads[MAX_THREADS];
static _Alignas(16) char stacks[MAX_THREADS][STACK_BYTES];
static bool finished[MAX_THREADS];
static unsigned current, offers[MAX_THREADS];
static Meeting whole_group, warps[MAX_THREADS / WARP];

static void meet(Meeting *meeting) {
  unsigned round = meeting->round;
  meeting->arrived++;
  while (meeting->round == round && meeting->arrived < meeting->members) swapcontext(&threads[current], &scheduler);
  if (meeting->round == round) *meeting = (Meeting){meeting->members, 0, round + 1};
}

unsigned host_thread_x(void) { return host_thread.x; }

void barrier(void) { meet(&whole_group); }

unsigned shuffle(unsigned value, unsigned lane) {
  offers[current] = value;
  meet(&warps[current / WARP]);
  unsigned result = offers[current / WARP * WARP + lane % WARP];
  meet(&warps[current / WARP]);
  return result;
}

unsigned ballot(bool vote) {
  offers[current] = vote;
  meet(&warps[current / WARP]);
  unsigned result = 0;
  for (unsigned lane = 0; lane < WARP; lane++) result |= offers[current / WARP * WARP + lane] << lane;
  meet(&warps[current / WARP]);
  return result;
}

static Extent position(unsigned index, Extent size) {
  return (Extent){index % size.x, index / size.x % size.y, index / size.x / size.y};
}

static void run_thread(void) {
  entry(arguments);
  finished[current] = true;
  whole_group.members--;
  warps[current / WARP].members--;
}

static void run_group(void) {
  unsigned count = host_group_size.x * host_group_size.y * host_group_size.z;
  for (unsigned thread = 0; thread < count; thread++) {
    getcontext(&threads[thread]);
    threads[thread].uc_stack = (stack_t){.ss_sp = stacks[thread], .ss_size = STACK_BYTES};
    threads[thread].uc_link = &scheduler;
    makecontext(&threads[thread], run_thread, 0);
    finished[thread] = false;
    whole_group.members++;
    warps[thread / WARP].members++;
  }
  for (current = 0; whole_group.members > 0; current = (current + 1) % count) {
    host_thread = position(current, host_group_size);
    if (!finished[current]) swapcontext(&scheduler, &threads[current]);
  }
}

static unsigned read_number(FILE *file) {
  unsigned number;
  if (fread(&number, sizeof number, 1, file) != 1) errx(1, "the launches end early");
  return number;
}

static Extent read_extent(FILE *file) {
  Extent extent;
  extent.x = read_number(file);
  extent.y = read_number(file);
  extent.z = read_number(file);
  return extent;
}

static void *read_blob(FILE *file, unsigned *length) {
  *length = read_number(file);
  void *bytes = calloc(*length + 1, 1);
  if (fread(bytes, 1, *length, file) != *length) errx(1, "the launches end early");
  return bytes;
}

static void launch(void *library, FILE *launches, FILE *results) {
  unsigned name_length, lengths[MAX_ARGUMENTS];
  void *blobs[MAX_ARGUMENTS];
  bool is_buffer[MAX_ARGUMENTS];
  entry = dlsym(library, read_blob(launches, &name_length));
  if (!entry) errx(1, "%s", dlerror());
  Extent grid = read_extent(launches);
  host_group_size = read_extent(launches);
  unsigned count = read_number(launches);
  for (unsigned i = 0; i < count; i++) {
    is_buffer[i] = read_number(launches);
    blobs[i] = read_blob(launches, &lengths[i]);
    arguments[i] = is_buffer[i] ? &blobs[i] : blobs[i];
  }
  for (unsigned group = 0; group < grid.x * grid.y * grid.z; group++) {
    host_group = position(group, grid);
    run_group();
  }
  for (unsigned i = 0; i < count; i++)
    if (is_buffer[i]) fwrite(blobs[i], 1, lengths[i], results);
}

int main(int count, char **words) {
  if (count != 4) errx(2, "usage: host LIBRARY LAUNCHES RESULTS");
  void *library = dlopen(words[1], RTLD_NOW);
  if (!library) errx(1, "%s", dlerror());
  FILE *launches = fopen(words[2], "rb"), *results = fopen(words[3], "wb");
  if (!launches || !results) err(1, "cannot open the files");
  while (ungetc(getc(launches), launches) != EOF) launch(library, launches, results);
  return fclose(results) != 0;
}

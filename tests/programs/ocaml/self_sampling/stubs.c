// SPDX-License-Identifier: GPL-2.0-or-later
// The program samples itself, which works where perf does not, as under emulation. It writes:
//   samples  what `perf record --call-graph=dwarf -o -` would, as the kernel's headers lay that out
//   truth    a letter for each sample, from the runtime's hooks: minor, Major or program
//   maps     its /proc/self/maps
#define _GNU_SOURCE
#undef NDEBUG
#include <asm/perf_regs.h>
#include <assert.h>
#include <caml/misc.h>
#include <caml/mlvalues.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __aarch64__
enum { N_REGISTERS = PERF_REG_ARM64_MAX, SP = PERF_REG_ARM64_SP };

static void copy_registers(__u64* to, const mcontext_t* from)
{
   memcpy(&to[PERF_REG_ARM64_X0], from->regs, sizeof from->regs);
   to[SP] = from->sp;
   to[PERF_REG_ARM64_PC] = from->pc;
}
#else
enum { N_REGISTERS = PERF_REG_X86_64_MAX, SP = PERF_REG_X86_SP };

static void copy_registers(__u64* to, const mcontext_t* from)
{
   to[PERF_REG_X86_BP] = from->gregs[REG_RBP];
   to[SP] = from->gregs[REG_RSP];
   to[PERF_REG_X86_IP] = from->gregs[REG_RIP];
}
#endif

enum { STACK_BYTES = 8192, PAGE = 4096, ATTRIBUTES_RECORD = 64 };

static int samples, truth, probe[2];
static volatile int n_left, in_minor, in_major;

static void put(int file, const void* bytes, long size)
{
   assert(write(file, bytes, size) == size);
}

// Through a pipe, so that the end of the stack is an error and not a fault.
static long copy_stack(char* to, __u64 sp)
{
   long done = 0;
   while (done < STACK_BYTES) {
      long size = PAGE - (sp + done) % PAGE, room = STACK_BYTES - done;
      if (write(probe[1], (void*)(sp + done), size < room ? size : room) < 0)
         break;
      done += read(probe[0], to + done, room);
   }
   return done;
}

static void ask_for_a_sample(void)
{
   setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 300}, NULL);
}

static void take_sample(int signal, siginfo_t* info, void* context)
{
   static struct {
      struct perf_event_header header;
      __u64 ip, ids, time, address, n_callers, abi, registers[N_REGISTERS], room;
      char stack[STACK_BYTES];
      __u64 filled;
   } sample = {.header = {PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, sizeof sample},
               .abi = PERF_SAMPLE_REGS_ABI_64,
               .room = STACK_BYTES};
   copy_registers(sample.registers, &((ucontext_t*)context)->uc_mcontext);
   sample.filled = copy_stack(sample.stack, sample.registers[SP]);
   put(samples, &sample, sizeof sample);
   put(truth, in_minor ? "m" : in_major ? "M" : "p", 1);
   if (--n_left > 0)
      ask_for_a_sample();
}

static void begin_minor(void)
{
   in_minor = 1;
}

static void end_minor(void)
{
   in_minor = 0;
}

static void begin_major(void)
{
   in_major = 1;
}

static void end_major(void)
{
   in_major = 0;
}

static void write_maps(void)
{
   char text[PAGE];
   int from = open("/proc/self/maps", O_RDONLY), to = creat("maps", 0600);
   for (long size; (size = read(from, text, sizeof text)) > 0;)
      put(to, text, size);
}

static void write_header(void)
{
   struct {
      __u64 magic, size;
      struct perf_event_header header;
      struct perf_event_attr attributes;
   } start = {.size = 16, .header = {ATTRIBUTES_RECORD, 0, sizeof start - 16}};
   start.attributes.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                  PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER |
                                  PERF_SAMPLE_STACK_USER;
   start.attributes.sample_regs_user = (1ULL << N_REGISTERS) - 1;
   put(samples, &start, sizeof start);
}

value start_sampling(value how_many)
{
   static char handlers_stack[1 << 16];
   samples = creat("samples", 0600);
   truth = creat("truth", 0600);
   assert(pipe(probe) == 0);
   write_maps();
   write_header();
   caml_minor_gc_begin_hook = begin_minor;
   caml_minor_gc_end_hook = end_minor;
   caml_major_slice_begin_hook = begin_major;
   caml_major_slice_end_hook = end_major;
   sigaltstack(&(stack_t){.ss_sp = handlers_stack, .ss_size = sizeof handlers_stack}, NULL);
   struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_ONSTACK};
   sigaction(SIGALRM, &action, NULL);
   n_left = Int_val(how_many);
   ask_for_a_sample();
   return Val_unit;
}

value is_sampling(value unit)
{
   return Val_bool(n_left > 0);
}

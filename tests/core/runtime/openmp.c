/* A main thread that OpenMP has bound. The program stands in for the runtime. */
#include "core/harness/doubles.h"

#include <sched.h>
#include <sys/wait.h>

static cpu_set_t given;
static int place_count, places[CPU_SETSIZE]; /* of one CPU each */

static cpu_set_t own_cpus(void) {
    cpu_set_t own;
    EXPECT_EQ(sched_getaffinity(0, sizeof own, &own), 0);
    return own;
}

static void bind_to(int cpu) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
}

TENON_API int omp_get_num_places(void);
TENON_API int omp_get_place_num_procs(int place);
TENON_API void omp_get_place_proc_ids(int place, int *numbers);

int omp_get_num_places(void) {
    bind_to(places[place_count - 1]); /* as LLVM's does to a thread that is new to it */
    return place_count;
}

int omp_get_place_num_procs(int place) {
    return place < place_count;
}

void omp_get_place_proc_ids(int place, int *numbers) {
    *numbers = places[place];
}

static void bind_main_thread(void) {
    given = own_cpus();
    SKIP_IF(CPU_COUNT(&given) < 2, "it needs two CPUs");
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &given)) {
            places[place_count++] = cpu;
        }
    }
    bind_to(places[0]);
}

static int count_threads(void *unused) {
    (void)unused;
    return tenon_get_threads();
}

static pthread_t caller;

static void expect_only_the_caller_bound(void) {
    cpu_set_t own = own_cpus();
    if (pthread_equal(pthread_self(), caller)) {
        EXPECT(CPU_COUNT(&own) == 1 && CPU_ISSET(places[0], &own));
    } else {
        EXPECT(CPU_EQUAL(&own, &given));
    }
}

static const char *const variables[][2] = {{"OMP_PROC_BIND", "true"},
                                           {"OMP_PLACES", "threads"},
                                           {"GOMP_CPU_AFFINITY", "0-1023"},
                                           {"KMP_AFFINITY", "compact"}};

TEST_EACH(all_of_openmps_places_are_used_though_it_has_bound_the_main_thread, COUNT_OF(variables)) {
    int unbound = WEXITSTATUS(in_child(count_threads, NULL));
    setenv(variables[_i][0], variables[_i][1], 1);
    bind_main_thread();
    EXPECT_EQ(tenon_get_threads() % 256, unbound);
    caller = pthread_self();
    on_caller_and_worker(expect_only_the_caller_bound);
}

TEST(a_main_thread_that_is_bound_to_none_of_the_places_sets_the_count) {
    setenv("OMP_PROC_BIND", "true", 1);
    bind_main_thread();
    places[0] = places[1];
    EXPECT_EQ(tenon_get_threads(), 1);
}

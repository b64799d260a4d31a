// expect: unsupported
// flags: -lcurand
// says: curand
#include <cstdio>
#include <curand.h>
int main() {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandDestroyGenerator(generator);
    printf("done\n");
}

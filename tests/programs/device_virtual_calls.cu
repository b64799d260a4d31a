// expect: clean
#include <cstdio>
#include <new>
struct Shape {
    int size;
    __device__ virtual int area() const { return size * size; }
};
struct Triangle : Shape {
    __device__ int area() const override { return size * size / 2; }
};
__global__ void build(Shape* shapes) {
    (new (shapes) Shape)->size = 5;
    (new (shapes + 1) Triangle)->size = 6;
}
__global__ void measure(const Shape* shapes) { printf("%d\n", (shapes + threadIdx.x)->area()); }
int main() {
    static_assert(sizeof(Shape) == sizeof(Triangle));
    Shape* shapes;
    cudaMalloc(&shapes, 2 * sizeof(Shape));
    build<<<1, 1>>>(shapes);
    measure<<<1, 2>>>(shapes);
    cudaDeviceSynchronize();
    cudaFree(shapes);
}

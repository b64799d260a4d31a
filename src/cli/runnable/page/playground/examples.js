// The playground's examples: one right kernel, and then the classic bugs, one in each.

/**
 * @param {string} declaration
 * @param {number} length
 * @param {Fill} fill
 */
const buffer = (declaration, length, fill) => ({ declaration, fill, text: String(length) });

/**
 * @param {string} declaration
 * @param {number} value
 */
const number = (declaration, value) => ({ declaration, fill: null, text: String(value) });

/**
 * @param {string} title
 * @param {Pick<Settings, "kernel" | "grid" | "block" | "arguments">} launch
 * @param {string} source
 * @returns {Example}
 */
function example(title, launch, source) {
  const settings = { ...launch, templateArguments: "", shared: "0", isGuessed: false };
  return { title, settings, source: source.trim() };
}

export const FIRST_EXAMPLE = example(
  "No bug",
  {
    kernel: "add_vectors",
    grid: "4",
    block: "256",
    arguments: [
      buffer("const float* a", 1000, "iota"),
      buffer("const float* b", 1000, "iota"),
      buffer("float* c", 1000, "empty"),
      number("int n", 1000),
    ],
  },
  `
// Each thread adds one pair. Run it, and then try to break it.
__global__ void add_vectors(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}`,
);

export const EXAMPLES = [
  FIRST_EXAMPLE,
  example(
    "Overrun",
    {
      kernel: "write_squares",
      grid: "4",
      block: "256",
      arguments: [buffer("float* out", 1000, "empty"), number("int n", 1000)],
    },
    `
// There are 1000 elements and 1024 threads. What do the last 24 threads do?
__global__ void write_squares(float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i * i;
}`,
  ),
  example(
    "Missing barrier",
    {
      kernel: "reverse_block",
      grid: "1",
      block: "64",
      arguments: [buffer("const int* in", 64, "iota"), buffer("int* out", 64, "empty")],
    },
    `
// Each thread reads a slot that another thread fills. Has it been filled yet?
__global__ void reverse_block(const int* in, int* out) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = in[t];
    out[t] = tile[63 - t];
}`,
  ),
  example(
    "Lost update",
    {
      kernel: "count_digits",
      grid: "4",
      block: "256",
      arguments: [
        buffer("const int* values", 1000, "rand"),
        buffer("int* counts", 10, "zeros"),
        number("int n", 1000),
      ],
    },
    `
// Many threads add 1 to the same count. Is every addition kept?
__global__ void count_digits(const int* values, int* counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) counts[values[i] % 10] += 1;
}`,
  ),
  example(
    "Split barrier",
    {
      kernel: "repeat_twice",
      grid: "1",
      block: "64",
      arguments: [buffer("const int* in", 32, "iota"), buffer("int* out", 64, "empty")],
    },
    `
// Half of the threads fill the tile. Which threads reach the barrier?
__global__ void repeat_twice(const int* in, int* out) {
    __shared__ int tile[32];
    int t = threadIdx.x;
    if (t < 32) {
        tile[t] = in[t];
        __syncthreads();
    }
    out[t] = tile[t % 32];
}`,
  ),
  example(
    "Unset memory",
    {
      kernel: "count_even",
      grid: "1",
      block: "64",
      arguments: [buffer("const int* in", 64, "iota"), buffer("int* out", 1, "empty")],
    },
    `
// The threads count in shared memory. What does the count start from?
__global__ void count_even(const int* in, int* out) {
    __shared__ int count;
    if (in[threadIdx.x] % 2 == 0) atomicAdd(&count, 1);
    __syncthreads();
    if (threadIdx.x == 0) *out = count;
}`,
  ),
  example(
    "Scattered reads",
    {
      kernel: "read_strided",
      grid: "1",
      block: "32",
      arguments: [
        buffer("const float* in", 256, "iota"),
        buffer("float* out", 32, "empty"),
        number("int stride", 8),
      ],
    },
    `
// This is right, but slow: memory is fetched in sectors of 32 bytes.
// Run it, then set the stride to 1, and compare the pictures.
__global__ void read_strided(const float* in, float* out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = in[i * stride];
    out[i] = value;
}`,
  ),
  example(
    "Bank conflict",
    {
      kernel: "transpose_tile",
      grid: "1",
      block: "32, 32",
      arguments: [buffer("const float* in", 1024, "iota"), buffer("float* out", 1024, "empty")],
    },
    `
// This is right, but slow: each column of the tile lies in one bank.
// Run it, then make the rows 33 long, and compare the pictures.
__global__ void transpose_tile(const float* in, float* out) {
    __shared__ float tile[32][32];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * 32 + x];
    __syncthreads(); // column y is filled by other warps
    out[y * 32 + x] = tile[x][y];
}`,
  ),
];

/** @param {string} kernel */
export function exampleOf(kernel) {
  return EXAMPLES.find(({ settings }) => settings.kernel === kernel);
}

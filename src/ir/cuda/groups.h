// Cooperative groups, within a block. A group of one warp or less is a mask of lanes.

namespace cooperative_groups {
namespace details {
// Unlike __syncthreads(), threads may reach this barrier from different places.
void block_barrier(int barrier = 0) __WB_PTX("barrier.sync");
inline unsigned block_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }

// Passes a value of any type through `exchange`, 32 bits at a time.
template <class T, class Exchange> T by_words(T value, Exchange exchange) {
    if constexpr (__is_arithmetic(T)) {
        return exchange(value);
    } else {
        unsigned words[(sizeof(T) + 3) / 4] = {};
        __builtin_memcpy(words, &value, sizeof(T));
        for (unsigned& word : words) word = exchange(word);
        __builtin_memcpy(&value, words, sizeof(T));
        return value;
    }
}
}  // namespace details

class thread_group {
public:
    // No lanes at all stands for the whole block.
    explicit thread_group(unsigned lanes) : lanes(lanes) {}
    void sync() const { lanes ? __syncwarp(lanes) : details::block_barrier(); }
    __wb_u64 size() const { return lanes ? __popc(lanes) : details::block_size(); }
    __wb_u64 num_threads() const { return size(); }
    __wb_u64 thread_rank() const { return lanes ? __popc(lanes & ((1u << details::lane()) - 1)) : details::block_rank(); }
    unsigned get_mask() const { return lanes; }

private:
    unsigned lanes;
};

struct thread_block : thread_group {
    thread_block() : thread_group(0) {}
    static void sync() { details::block_barrier(); }
    static unsigned size() { return details::block_size(); }
    static unsigned num_threads() { return size(); }
    static unsigned thread_rank() { return details::block_rank(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

struct grid_group {
    static bool is_valid() { return false; }
    static void sync() __asm__(__WB_GRID_BARRIER);
    static __wb_u64 block_rank() { return ((__wb_u64)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static __wb_u64 num_blocks() { return (__wb_u64)gridDim.x * gridDim.y * gridDim.z; }
    static __wb_u64 thread_rank() { return block_rank() * details::block_size() + details::block_rank(); }
    static __wb_u64 size() { return num_blocks() * details::block_size(); }
    static __wb_u64 num_threads() { return size(); }
    static dim3 block_index() { return blockIdx; }
    static dim3 group_dim() { return gridDim; }
    static dim3 dim_blocks() { return gridDim; }
};

// Any lanes of one warp. Their ranks count up from the lowest.
class coalesced_group : public thread_group {
public:
    explicit coalesced_group(unsigned lanes, unsigned place = 0, unsigned count = 1)
        : thread_group(lanes), place(place), count(count) {}
    void sync() const { __syncwarp(get_mask()); }
    unsigned size() const { return __popc(get_mask()); }
    unsigned num_threads() const { return size(); }
    unsigned thread_rank() const { return thread_group::thread_rank(); }
    unsigned meta_group_rank() const { return place; }
    unsigned meta_group_size() const { return count; }

    template <class T> T shfl(T value, unsigned rank) const {
        const int lane = __fns(get_mask(), 0, rank % size() + 1);
        return details::by_words(value, [&](auto word) { return __shfl_sync(get_mask(), word, lane); });
    }
    template <class T> T shfl_up(T value, unsigned by) const { return shfl(value, thread_rank() - (thread_rank() >= by ? by : 0)); }
    template <class T> T shfl_down(T value, unsigned by) const { return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0)); }
    int any(int predicate) const { return __any_sync(get_mask(), predicate); }
    int all(int predicate) const { return __all_sync(get_mask(), predicate); }
    unsigned ballot(int predicate) const { return ranks_of(__ballot_sync(get_mask(), predicate)); }
    template <class T> unsigned match_any(T value) const { return ranks_of(__match_any_sync(get_mask(), value)); }
    template <class T> unsigned match_all(T value, int& same) const { return ranks_of(__match_all_sync(get_mask(), value, &same)); }

private:
    unsigned ranks_of(unsigned lanes) const {
        if (get_mask() == 0xffffffff) return lanes;
        unsigned ranks = 0;
        for (unsigned rank = 0; rank < size(); rank++) ranks |= (lanes >> __fns(get_mask(), 0, rank + 1) & 1) << rank;
        return ranks;
    }
    unsigned place, count;
};

namespace details {
template <unsigned Size> struct tile_of_one_warp : coalesced_group {
    explicit tile_of_one_warp(unsigned rank, unsigned threads)
        : coalesced_group(lanes(), rank / Size, (threads + Size - 1) / Size) {}
    static unsigned lanes() { return 0xffffffff >> (32 - Size) << lane() % 32 / Size * Size; }
    static void sync() { __syncwarp(lanes()); }
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    static unsigned thread_rank() { return block_rank() % Size; }
    static unsigned ballot(int predicate) { return __ballot_sync(lanes(), predicate) >> lane() / Size * Size; }
#define __WB_TILE_SHUFFLE(name) \
    template <class T> static T name(T value, unsigned by) { \
        return by_words(value, [by](auto word) { return __##name##_sync(lanes(), word, by, Size); }); \
    }
    __WB_TILE_SHUFFLE(shfl) __WB_TILE_SHUFFLE(shfl_up) __WB_TILE_SHUFFLE(shfl_down) __WB_TILE_SHUFFLE(shfl_xor)
};

// Its warps meet at a counter in shared memory, which only ever goes up.
template <unsigned Size> struct tile_of_many_warps {
    static constexpr unsigned WARPS = Size / 32;
    explicit tile_of_many_warps(unsigned rank, unsigned threads) : place(rank / Size), count((threads + Size - 1) / Size) {
        block_barrier();
        if (thread_rank() == 0) arrivals() = 0;
        block_barrier();
    }
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    static unsigned thread_rank() { return block_rank() % Size; }
    unsigned meta_group_rank() const { return place; }
    unsigned meta_group_size() const { return count; }

    static void sync() {
        __syncwarp();
        if (lane() == 0) {
            __threadfence_block();
            const unsigned last = (atomicAdd(&arrivals(), 1) / WARPS + 1) * WARPS;
            while (atomicAdd(&arrivals(), 0) < last) {}
            __threadfence_block();
        }
        __syncwarp();
    }
    // Each warp offers the value of one lane, and `read` is given those of the whole tile.
    template <class T, class Read> static T across_warps(T value, unsigned from_lane, Read read) {
        __shared__ __align__(alignof(T)) char room[32 * sizeof(T)];
        T* offers = (T*)room + block_rank() / Size * WARPS;
        if (lane() == from_lane) offers[thread_rank() / 32] = value;
        sync();
        const T result = read(offers);
        sync();
        return result;
    }
    template <class T> static T shfl(T value, unsigned rank) {
        return across_warps(value, rank % 32, [rank](T* offers) { return offers[rank % Size / 32]; });
    }
    static int any(int predicate) {
        return across_warps(__any_sync(0xffffffff, predicate), 0, [](int* offers) {
            int found = 0;
            for (unsigned warp = 0; warp < WARPS; warp++) found |= offers[warp];
            return found;
        });
    }
    static int all(int predicate) { return !any(!predicate); }

private:
    static unsigned& arrivals() {
        __shared__ unsigned tile_arrivals[1024 / Size];
        return tile_arrivals[block_rank() / Size];
    }
    unsigned place, count;
};

template <unsigned Size, bool = (Size <= 32)> struct tile_base { using type = tile_of_one_warp<Size>; };
template <unsigned Size> struct tile_base<Size, false> { using type = tile_of_many_warps<Size>; };
}  // namespace details

template <unsigned Size, class Parent = void> struct thread_block_tile : details::tile_base<Size>::type {
    static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");
    using Base = typename details::tile_base<Size>::type;
    thread_block_tile(unsigned rank, unsigned threads) : Base(rank, threads) {}
    template <class Other> thread_block_tile(const thread_block_tile<Size, Other>& other) : Base(other) {}
};

template <unsigned MostThreads = 1024> struct block_tile_memory {};
inline thread_block this_thread_block() { return {}; }
template <unsigned MostThreads> thread_block this_thread_block(block_tile_memory<MostThreads>&) { return {}; }
inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
inline thread_block_tile<1> this_thread() { return {details::block_rank(), details::block_size()}; }
template <class Group> void sync(const Group& group) { group.sync(); }
template <class Group> auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group& group) { return group.size(); }

template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return {parent.thread_rank(), parent.size()};
}
inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    const unsigned all = parent.get_mask() ? parent.get_mask() : 0xffffffff;
    const unsigned first = __popc(all & ((1u << details::lane()) - 1)) / size * size;
    unsigned lanes = 0;
    for (unsigned rank = first; rank < min(first + size, __popc(all)); rank++) lanes |= 1u << __fns(all, 0, rank + 1);
    return coalesced_group(lanes, parent.thread_rank() / size, (parent.size() + size - 1) / size);
}
template <class Label> coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
    return coalesced_group(__match_any_sync(parent.get_mask(), (__wb_u64)label));
}
inline coalesced_group binary_partition(const coalesced_group& parent, bool side) {
    return coalesced_group(labeled_partition(parent, side).get_mask(), side, 2);
}

#define __WB_OPERATION(name, result) template <class T> struct name { T operator()(T a, T b) const { return result; } };
__WB_OPERATION(plus, a + b) __WB_OPERATION(less, b < a ? b : a) __WB_OPERATION(greater, a < b ? b : a)
__WB_OPERATION(bit_and, a & b) __WB_OPERATION(bit_or, a | b) __WB_OPERATION(bit_xor, a ^ b)

template <class Group, class T, class Operation = plus<T>>
T inclusive_scan(const Group& group, T value, Operation operation = {}) {
    if constexpr (__is_base_of(coalesced_group, Group)) {
        for (unsigned step = 1; step < group.size(); step *= 2) {
            const T before = group.shfl_up(value, step);
            if (group.thread_rank() >= step) value = operation(before, value);
        }
        return value;
    } else {
        value = inclusive_scan(thread_block_tile<32>(0, 32), value, operation);
        return group.across_warps(value, 31, [&](T* totals) {
            for (int warp = group.thread_rank() / 32; warp-- > 0;) value = operation(totals[warp], value);
            return value;
        });
    }
}
template <class Group, class T, class Operation = plus<T>>
T exclusive_scan(const Group& group, T value, Operation operation = {}) {
    const T through = inclusive_scan(group, value, operation);
    T before = through;
    if constexpr (__is_base_of(coalesced_group, Group)) {
        before = group.shfl_up(through, 1);
    } else {
        const T in_warp = thread_block_tile<32>::shfl_up(through, 1);
        const unsigned warp = group.thread_rank() / 32;
        before = group.across_warps(through, 31, [&](T* ends) { return details::lane() == 0 && warp > 0 ? ends[warp - 1] : in_warp; });
    }
    return group.thread_rank() == 0 ? T{} : before;
}
template <class Group, class T, class Operation> T reduce(const Group& group, T value, Operation operation) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}
template <unsigned Size, class Parent, class T, class Operation>
typename __wb_if<(Size <= 32), T>::type reduce(const thread_block_tile<Size, Parent>& tile, T value, Operation operation) {
    for (unsigned step = Size / 2; step > 0; step /= 2) value = operation(value, tile.shfl_xor(value, step));
    return value;
}
}  // namespace cooperative_groups

// How cells lie in device memory.
//
// A grid is rows of chunks. A chunk holds 128 cells in four interleaved words: cell x is bit x / 4 of
// word x % 4. A cell's left and right neighbours are then the same bit of the next words, and only
// the two outer words need a shift. The low and high 16 bits of the words are the chunk's two halves,
// 64 consecutive cells each.

typedef uint4 Chunk;

#define UNROLL _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))

// FROM_LEFT and FROM_RIGHT fetch a word from the neighbouring work-item, where the device can. FUNNEL shifts a pair of
// words right, and keeps the low.
#ifdef PTX
#define FROM_LEFT(word) \
    ({ uint r_; asm volatile("shfl.sync.up.b32 %0,%1,1,0,-1;" : "=r"(r_) : "r"(word)); r_; })
#define FROM_RIGHT(word) \
    ({ uint r_; asm volatile("shfl.sync.down.b32 %0,%1,1,31,-1;" : "=r"(r_) : "r"(word)); r_; })
#define FUNNEL(high, low, bits) \
    ({ uint r_; asm("shf.r.clamp.b32 %0,%1,%2," #bits ";" : "=r"(r_) : "r"(low), "r"(high)); r_; })
#else
#define FUNNEL(high, low, bits) ((high) << (32 - bits) | (low) >> bits)
#endif

// A word with its lowest `count` bits set.
INLINE uint bits_below(int count) {
    return count >= 32 ? ~0u : (1u << count) - 1;
}

// A chunk with the cells from `from` up to `to` set. Both may lie outside the chunk.
INLINE Chunk chunk_span(long from, long to) {
    int first = (int)clamp(from, 0L, 128L);
    int end = (int)clamp(to, 0L, 128L);
#define WORD(k) (bits_below((end + 3 - k) >> 2) & ~bits_below((first + 3 - k) >> 2))
    return (Chunk)(WORD(0), WORD(1), WORD(2), WORD(3));
#undef WORD
}

INLINE uint chunk_population(Chunk cells) {
    return popcount(cells.x) + popcount(cells.y) + popcount(cells.z) + popcount(cells.w);
}

// Writes one half without touching the other, which another work-item may own.
INLINE void store_half(global Chunk *chunk, int side, Chunk low_bits) {
    global ushort *parts = (global ushort *)chunk + side;
    parts[0] = (ushort)low_bits.x;
    parts[2] = (ushort)low_bits.y;
    parts[4] = (ushort)low_bits.z;
    parts[6] = (ushort)low_bits.w;
}

// A word with the bits from `from` up to `to` set. Both may lie outside the word.
INLINE ulong bit_span(long from, long to) {
    ulong below_end = to >= 64 ? ~0UL : (1UL << max(to, 0L)) - 1;
    return from >= 64 ? 0 : below_end & ~0UL << max(from, 0L);
}

// Converts half a chunk, in the low 16 bits of each word, to 64 cells with the leftmost in the lowest bit.
INLINE ulong cells_of_half(Chunk low_bits) {
    ulong4 spread = convert_ulong4(low_bits);
    spread = (spread | spread << 24) & 0x000000ff000000ffUL;
    spread = (spread | spread << 12) & 0x000f000f000f000fUL;
    spread = (spread | spread << 6) & 0x0303030303030303UL;
    spread = (spread | spread << 3) & 0x1111111111111111UL;
    return spread.x | spread.y << 1 | spread.z << 2 | spread.w << 3;
}

// The inverse of `cells_of_half`.
INLINE Chunk half_of_cells(ulong cells) {
    ulong4 packed = (ulong4)(cells, cells >> 1, cells >> 2, cells >> 3) & 0x1111111111111111UL;
    packed = (packed | packed >> 3) & 0x0303030303030303UL;
    packed = (packed | packed >> 6) & 0x000f000f000f000fUL;
    packed = (packed | packed >> 12) & 0x000000ff000000ffUL;
    return convert_uint4((packed | packed >> 24) & 0xffffUL);
}

// The 64 cells of a row from column 64 * index on.
INLINE ulong read_cells(global const Chunk *row, long index) {
    global const ushort *parts = (global const ushort *)(row + (index >> 1)) + (index & 1);
    return cells_of_half((Chunk)(parts[0], parts[2], parts[4], parts[6]));
}

INLINE void write_cells(global Chunk *row, long index, ulong cells) {
    store_half(row + (index >> 1), (int)(index & 1), half_of_cells(cells));
}

// How full a block of 2^level cells a side is, from 0 to 255. Each cell adds `full` to the vigour while it lives,
// and less as it dies. The twin of `Blocks::fading_coverage`.
INLINE uchar coverage_of(ulong vigour, uint level, uint full) {
    return vigour ? (level < 32 ? (uint)((vigour * 255 - 1) >> 2 * level) / full : 0) + 1 : 0;
}

// The work-items of one group as a team that does one job together. Follows chunks.cl.
//
// The host supplies TEAM, which is 32 or 1, and WARP where a team is one of NVIDIA's warps with its reductions. Every
// member must make each of these calls. `room` is the team's local memory, which only the portable forms use.

typedef struct {
    uint4 words[TEAM];
} TeamRoom;

#define MEMBER ((int)get_local_id(0))

// Makes each member's writes to memory seen by the others.
INLINE void team_sync(void) {
#ifdef WARP
    asm volatile("bar.warp.sync -1;" ::: "memory");
#elif TEAM > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

#ifdef WARP

#define REDUCE(operation, word) \
    ({ uint r_; asm volatile("redux.sync." operation " %0,%1,-1;" : "=r"(r_) : "r"(word)); r_; })
#define SHUFFLE(direction, word) \
    ({ uint r_; asm volatile("shfl.sync." direction ",-1;" : "=r"(r_) : "r"(word)); r_; })
#define FROM_BEFORE(word) SHUFFLE("up.b32 %0,%1,1,0", word)
#define FROM_AFTER(word) SHUFFLE("down.b32 %0,%1,1,31", word)

INLINE uint ballot(uint word) {
    uint bits;
    asm volatile("{ .reg .pred p; setp.ne.u32 p,%1,0; vote.sync.ballot.b32 %0,p,-1; }" : "=r"(bits) : "r"(word));
    return bits;
}

INLINE bool team_any(local TeamRoom *room, uint word) {
    return ballot(word) != 0;
}

INLINE uint team_sum(local TeamRoom *room, uint word) {
    return REDUCE("add.u32", word);
}

INLINE uint team_max(local TeamRoom *room, uint word) {
    return REDUCE("max.u32", word);
}

INLINE uint4 team_or(local TeamRoom *room, uint4 words) {
    return (uint4)(REDUCE("or.b32", words.x), REDUCE("or.b32", words.y), ballot(words.z), ballot(words.w));
}

INLINE uint4 team_exchange(local TeamRoom *room, uint2 first, uint2 last) {
    return (uint4)(FROM_BEFORE(last.x), FROM_BEFORE(last.y), FROM_AFTER(first.x), FROM_AFTER(first.y));
}

#else

// Puts each member's words where all can read them.
INLINE void team_show(local TeamRoom *room, uint4 words) {
    if (TEAM > 1) barrier(CLK_LOCAL_MEM_FENCE);
    room->words[MEMBER] = words;
    if (TEAM > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

// The union of the members' words. In the last two, member n of a whole team may set only bit n.
INLINE uint4 team_or(local TeamRoom *room, uint4 words) {
    UNROLL for (int step = TEAM / 4; step > 0; step /= 4) {
        team_show(room, words);
        words |= room->words[MEMBER ^ step] | room->words[MEMBER ^ 2 * step] | room->words[MEMBER ^ 3 * step];
    }
    team_show(room, words);
    return words | room->words[(MEMBER ^ 1) % TEAM];
}

// Whether any member's word is not zero.
INLINE bool team_any(local TeamRoom *room, uint word) {
    team_show(room, (uint4)(0));
    if (word) room->words[0].x = 1;
    if (TEAM > 1) barrier(CLK_LOCAL_MEM_FENCE);
    return room->words[0].x;
}

INLINE uint team_sum(local TeamRoom *room, uint word) {
    for (int step = TEAM / 2; step > 0; step /= 2) {
        team_show(room, (uint4)(word));
        word += room->words[MEMBER ^ step].x;
    }
    return word;
}

INLINE uint team_max(local TeamRoom *room, uint word) {
    for (int step = TEAM / 2; step > 0; step /= 2) {
        team_show(room, (uint4)(word));
        word = max(word, room->words[MEMBER ^ step].x);
    }
    return word;
}

// Gives the `last` words of the member before, and then the `first` of the member after. What the outermost members
// get in place of those is not to be trusted.
INLINE uint4 team_exchange(local TeamRoom *room, uint2 first, uint2 last) {
    team_show(room, (uint4)(first, last));
    return (uint4)(room->words[(MEMBER + TEAM - 1) % TEAM].zw, room->words[(MEMBER + 1) % TEAM].xy);
}

#endif

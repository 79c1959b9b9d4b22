// Ranking: how many earlier elements of a team have the same digit. A team is TEAM work-items,
// which take one element each in every round.
//
// Takes from C:
//   GROUP
// From sort/passes_gpu.cl:
//   RADIX, DIGIT_BITS

#define TEAMS (GROUP / TEAM)

// Each function is called by the whole group, and so may hold barriers. rank_digit is given what
// some earlier round returned, and a zero that the compiler cannot see.

#ifdef __NV_CL_C_VERSION

// A team is a wave, whose work-items can read each other's registers.
typedef struct {
    uint unused;
} roll_call;

INLINE void begin_ranking(local roll_call *calls)
{
}

INLINE uint all_three(uint a, uint b, uint c)
{
    uint all;
    asm("lop3.b32 %0, %1, %2, %3, 0x80;" : "=r"(all) : "r"(a), "r"(b), "r"(c));
    return all;
}

INLINE uint rank_digit(uint digit, local ushort *counts, local roll_call *calls, int round,
                       uint earlier, uint zero)
{
    // Left to itself, the compiler holds all rounds' votes first, in 128 registers, so these are
    // tied to an earlier round. A product inverts them, since the units for logic are the busy
    // ones.
    const uint ones = zero - 1, tied = earlier * zero + digit;
    uint alike[8];
    UNROLLED (bit, 8) {
        asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                     "vote.sync.ballot.b32 %0, set, 0xffffffff; @!set mad.lo.s32 %0, %0, %2, %2; }"
                     : "=r"(alike[bit])
                     : "r"(tied & 1 << bit), "r"(ones));
    }
    const uint peers = all_three(all_three(alike[0], alike[1], alike[2]),
                                 all_three(alike[3], alike[4], alike[5]), alike[6] & alike[7]);
    const uint up_to_here = peers << (TEAM - 1 - get_local_id(0) % TEAM);
    const uint counted = counts[digit] + popcount(up_to_here);
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
    if (peers >> get_local_id(0) % TEAM == 1) counts[digit] = counted;
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
    return counted - 1;
}

INLINE uint sum_in_team(uint value, local uint *room)
{
    UNROLLED (doubling, 5) {
        asm volatile("{ .reg .u32 other; .reg .pred exists;"
                     "shfl.sync.up.b32 other|exists, %0, %1, 0, 0xffffffff;"
                     "@exists add.u32 %0, %0, other; }"
                     : "+r"(value)
                     : "r"(1 << doubling));
    }
    return value;
}

#else

// For each digit, a bit for each work-item that has it. Rounds use the two sets in turn.
typedef struct {
    uint present[2][TEAMS][RADIX];
} roll_call;

// A barrier must follow.
INLINE void begin_ranking(local roll_call *calls)
{
    UNROLLED (team, TEAMS)
        calls->present[0][team][get_local_id(0)] = calls->present[1][team][get_local_id(0)] = 0;
}

INLINE uint rank_digit(uint digit, local ushort *counts, local roll_call *calls, int round,
                       uint earlier, uint zero)
{
    const uint member = get_local_id(0) % TEAM;
    local uint *present = &calls->present[round % 2][get_local_id(0) / TEAM][digit];
    atomic_or(present, 1U << member);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint peers = *present, counted = counts[digit] + popcount(peers << (TEAM - 1 - member));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (peers >> member == 1) {
        counts[digit] = counted;
        *present = 0;
    }
    return counted - 1;
}

INLINE uint sum_in_team(uint value, local uint *room)
{
    const int item = get_local_id(0);
    room[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int earlier = item - item % TEAM; earlier < item; earlier++)
        value += room[earlier];
    return value;
}

#endif

// The sum of the values of earlier work-items. `room` has GROUP + TEAMS words, and a barrier must
// come before it is used again.
INLINE uint sum_before(uint value, local uint *room)
{
    const int item = get_local_id(0);
    uint sum = sum_in_team(value, room);
    if (item % TEAM == TEAM - 1) room[GROUP + item / TEAM] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (team, TEAMS - 1)
        sum += team < item / TEAM ? room[GROUP + team] : 0;
    return sum - value;
}

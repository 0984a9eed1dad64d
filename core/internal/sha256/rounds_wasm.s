// The compiler does 32-bit arithmetic in 64 bits and loops through a jump table.
// Here each 32-bit operation is one instruction. R0 to R7 hold a to h.

#include "textflag.h"

#define STATE R8
#define W R9
#define K R10
#define COUNT R11

// Registers are 64 bits wide.
#define GET(r) Get r; I32WrapI64
#define SET(r) I64ExtendI32U; Set r
#define LOAD(base, offset) GET(base); I32Load $(offset)
#define ADVANCE(r, n) Get r; I64Const $n; I64Add; Set r
#define REPEAT ADVANCE(COUNT, -1); GET(COUNT); BrIf $0

#define ROTATE(r, n) GET(r); I32Const $n; I32Rotr
#define SMALL_SIGMA(r, i, j, k) ROTATE(r, i); ROTATE(r, j); I32Xor; GET(r); I32Const $k; I32ShrU; I32Xor
#define BIG_SIGMA(r, i, j, k) ROTATE(r, i); ROTATE(r, j); I32Xor; ROTATE(r, k); I32Xor
#define CHOOSE(e, f, g) GET(f); GET(g); I32Xor; GET(e); I32And; GET(g); I32Xor
#define MAJORITY(a, b, c) GET(b); GET(c); I32Or; GET(a); I32And; GET(b); GET(c); I32And; I32Or

// w[t+16] = w[t] + w[t+9] + σ0(w[t+1]) + σ1(w[t+14]), where w[t] is at that offset from W.
#define EXTEND(offset) \
	LOAD(W, offset+4); SET(R0); LOAD(W, offset+56); SET(R1); \
	GET(W); LOAD(W, offset); LOAD(W, offset+36); I32Add; \
	SMALL_SIGMA(R0, 7, 18, 3); I32Add; SMALL_SIGMA(R1, 17, 19, 10); I32Add; I32Store $(offset+64)

// A round leaves the new e in d and the new a in h; the next one renames them.
#define ROUND(a, b, c, d, e, f, g, h, offset) \
	GET(h); LOAD(W, offset); I32Add; LOAD(K, offset); I32Add; \
	CHOOSE(e, f, g); I32Add; BIG_SIGMA(e, 6, 11, 25); I32Add; SET(h); \
	GET(d); GET(h); I32Add; SET(d); \
	MAJORITY(a, b, c); GET(h); I32Add; BIG_SIGMA(a, 2, 13, 22); I32Add; SET(h)

#define READ(r, offset) LOAD(STATE, offset); SET(r)
#define ADD_BACK(r, offset) GET(STATE); LOAD(STATE, offset); GET(r); I32Add; I32Store $offset

// func rounds(state *[8]uint32, schedule, constants *[64]uint32)
TEXT ·rounds(SB), NOSPLIT, $0-24
	MOVD schedule+8(FP), W
	MOVD $12, COUNT
	Loop
		EXTEND(0); EXTEND(4); EXTEND(8); EXTEND(12)
		ADVANCE(W, 16)
		REPEAT
	End

	MOVD state+0(FP), STATE
	MOVD schedule+8(FP), W
	MOVD constants+16(FP), K
	READ(R0, 0); READ(R1, 4); READ(R2, 8); READ(R3, 12)
	READ(R4, 16); READ(R5, 20); READ(R6, 24); READ(R7, 28)
	MOVD $8, COUNT
	Loop
		ROUND(R0, R1, R2, R3, R4, R5, R6, R7, 0)
		ROUND(R7, R0, R1, R2, R3, R4, R5, R6, 4)
		ROUND(R6, R7, R0, R1, R2, R3, R4, R5, 8)
		ROUND(R5, R6, R7, R0, R1, R2, R3, R4, 12)
		ROUND(R4, R5, R6, R7, R0, R1, R2, R3, 16)
		ROUND(R3, R4, R5, R6, R7, R0, R1, R2, 20)
		ROUND(R2, R3, R4, R5, R6, R7, R0, R1, 24)
		ROUND(R1, R2, R3, R4, R5, R6, R7, R0, 28)
		ADVANCE(W, 32); ADVANCE(K, 32)
		REPEAT
	End
	ADD_BACK(R0, 0); ADD_BACK(R1, 4); ADD_BACK(R2, 8); ADD_BACK(R3, 12)
	ADD_BACK(R4, 16); ADD_BACK(R5, 20); ADD_BACK(R6, 24); ADD_BACK(R7, 28)
	RET

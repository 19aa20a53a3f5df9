//go:build !purego

#include "textflag.h"

// func gatherBMI2(dst *uint32, n int, src *uint64, stride int, mask, shift uint64)
TEXT ·gatherBMI2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ n+8(FP), CX
	MOVQ src+16(FP), SI
	MOVQ stride+24(FP), DX
	MOVQ mask+32(FP), R8
	MOVQ shift+40(FP), R9
	LEAQ (DI)(CX*4), CX
	PCALIGN $32

loop:
	MOVQ  (SI), AX
	PEXTQ R8, AX, AX
	SHLXL R9, AX, AX
	ORL   AX, (DI)
	LEAQ  (SI)(DX*8), SI
	ADDQ  $4, DI
	CMPQ  DI, CX
	JNE   loop
	RET

// func scanAVX2(positions *uint32, hashes *uint64, n int, table *uint32, buckets int, low uint64)
TEXT ·scanAVX2(SB), NOSPLIT, $0-48
	MOVQ positions+0(FP), DI
	MOVQ hashes+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ table+24(FP), BX
	MOVQ buckets+32(FP), R9
	MOVQ low+40(FP), R8
	XORQ DX, DX

fetch:
	MOVL       4(SI)(DX*8), AX
	IMULQ      R9, AX
	SHRQ       $32, AX
	SHLQ       $3, AX
	MOVL       AX, (DI)(DX*4)
	PREFETCHT0 (BX)(AX*4)
	INCQ       DX
	CMPQ       DX, CX
	JNE        fetch

	VMOVQ R8, X3
	VPXOR Y2, Y2, Y2
	XORQ  DX, DX

scan:
	MOVL         (DI)(DX*4), AX
	VPBROADCASTD (SI)(DX*8), Y0
	VMOVDQU      (BX)(AX*4), Y1
	VPXOR        Y1, Y0, Y0
	VPSRLD       X3, Y0, Y0          // zero where an entry has the tag
	VPMINUD      Y1, Y0, Y0          // or is empty
	VPCMPEQD     Y2, Y0, Y0
	VMOVMSKPS    Y0, R10
	ORL          $128, R10
	TZCNTL       R10, R10
	ADDL         R10, AX
	MOVL         AX, (DI)(DX*4)
	INCQ         DX
	CMPQ         DX, CX
	JNE          scan

	VZEROUPPER
	RET

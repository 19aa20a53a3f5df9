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

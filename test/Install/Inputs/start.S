; Start-up code for a device that the C library lacks.
	.section .vectors,"ax",@progbits
	rjmp 1f
	.section .init2,"ax",@progbits
1:	clr r1
	.section .init9,"ax",@progbits
	rcall main
	rjmp exit

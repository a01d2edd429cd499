"""What kernels are made with: the decorator and its cache, keyed chance, maths and intrinsics."""

class Net:
    def construct(self, x):
        y = x + 1
        y = -y
        return y

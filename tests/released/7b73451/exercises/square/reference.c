void reference(const float* x, float* y, int32_t n) {
    for (int i = 0; i < n; ++i) y[i] = x[i] * x[i];
}

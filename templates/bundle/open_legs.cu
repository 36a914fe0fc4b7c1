// runtime.bilinears.open_legs: sum_x phase(x) conj(left[a,b,i,j]) right[c,d,i,k], as partial[block, p, (a,b,j), (c,d,k)].
// A thread keeps one block (a,b) times two blocks (c,d) in registers, so each number that it reads serves several sums.
extern "C" __global__ void __launch_bounds__(THREADS) k_open_legs(
    const Complex* field_left, const Complex* field_right,
    const Complex* phases, Complex* partial, Index half_slice, Index run, Index momenta
) {
    enum { left = 0, right = 144, SITES = 8, SIDE = 48 };
    static_assert(THREADS == 16 * 8, "a thread for each block of `left` and each pair of blocks of `right`");
    __shared__ Tile<SITES, 289> tile;
    const Sites block(half_slice, blockIdx.y, run);
    const int ab = threadIdx.x / 8, cd = 2 * (threadIdx.x % 8);
    for (Index p = 0; p < momenta; p++) {
        Complex sums[3][6] = {};
        for (Index first = block.begin; first < block.end; first += SITES) {
            const int sites = block.from(first, SITES);
            tile.load(left, field_left, first, sites);
            tile.load(right, field_right, first, sites);
            __syncthreads();
            for (int n = 0; n < 3 * sites; n++) {
                const Complex phase = phases[p * gridDim.y * half_slice + first + n / 3];
                const Complex* row = tile.memory[n / 3] + 3 * (n % 3);  // of the colour i
                #pragma unroll
                for (int j = 0; j < 3; j++) {
                    Complex bra = {0, 0};
                    add(bra, phase, number(row, ~left, 9 * ab + j));
                    #pragma unroll
                    for (int k = 0; k < 6; k++) add(sums[j][k], bra, row[right + 9 * (cd + k / 3) + k % 3]);
                }
            }
            __syncthreads();
        }
        Complex* own = partial + ((Index(blockIdx.y) * gridDim.x + blockIdx.x) * momenta + p) * SIDE * SIDE;
        #pragma unroll
        for (int n = 0; n < 18; n++) own[SIDE * (3 * ab + n / 6) + 3 * cd + n % 6] = sums[n / 6][n % 6];
    }
}

// Times an iteration of Eigen's conjugate gradient, with its diagonal preconditioner.
//
// Usage: eigen_cg A.mtx b.mtx. Prints the seconds, and the threads with which it was fastest.
// Eigen is spared the constraint filter, which tela applies.
#include <Eigen/IterativeLinearSolvers>
#include <unsupported/Eigen/SparseExtra>

#include <algorithm>
#include <cstdio>
#include <omp.h>
#include <vector>

// Row-major with both triangles is the one form whose product Eigen threads.
using Matrix = Eigen::SparseMatrix<float, Eigen::RowMajor>;
using Solver = Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper>;

static double median_iteration(const Matrix &a, const Eigen::VectorXf &b, int threads)
{
    const int samples = 9, iterations = 50;
    Eigen::setNbThreads(threads);
    Solver solver(a);
    solver.setTolerance(0).setMaxIterations(iterations);
    Eigen::VectorXf x(b.size());
    std::vector<double> seconds;
    for (int k = 0; k < samples; k++) {
        const double began = omp_get_wtime();
        x = solver.solve(b);
        // The first residual costs a product too.
        seconds.push_back((omp_get_wtime() - began) / double(solver.iterations() + 1));
    }
    std::sort(seconds.begin(), seconds.end());
    return seconds[samples / 2];
}

int main(int argc, char **argv)
{
    Matrix a;
    Eigen::VectorXf b;
    if (argc != 3 || !Eigen::loadMarket(a, argv[1]) || !Eigen::loadMarketVector(b, argv[2])) {
        std::fputs("usage: eigen_cg A.mtx b.mtx\n", stderr);
        return 2;
    }
    const int all = omp_get_max_threads();
    const auto best = std::min(std::pair(median_iteration(a, b, 1), 1),
                               std::pair(median_iteration(a, b, all), all));
    std::printf("%.9g %d\n", best.first, best.second);
}

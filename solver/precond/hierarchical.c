// The multilevel preconditioner in the form that devices run: additive, in a hierarchical basis.
//
// Each piece has a tree of rigid aggregates, with its slices as leaves and four children to a node.
// For a parent, let B be the Galerkin matrix of its children's motions, and T give them its own.
//
//   P^-1 = D^-1 + sum over the parents of Z (B^-1 - T (T' B T)^-1 T') Z'
//
// The root keeps the whole of B^-1. Without the second term this is multilevel additive Schwarz (Wu
// et al. 2022), in which every level corrects a smooth error again. With it, each corrects only
// what its parent cannot. In a basis whose first six motions are T, that is to leave out the first
// six pivots of B = L D L', so it stays positive semidefinite under any rounding.
//
// Only siblings are coupled, so there is no sparse pattern for contact to change, no level waits
// for another's residual, and the host takes no part in an iteration.
#include "solver/precond/precond.h"

static bool set_up(linear_system *s)
{
    if (!s->mirror)
        master_send(s->workers, BUFFER_CENTRES);
    return true;
}

// A group reads its factors twice, but the second time from its cache.
static precond_size size(const linear_system *s)
{
    const size_t field = s->rows * real_size(s->is_double);
    const size_t factors = (size_t)s->parent_count * FAMILY * FAMILY * real_size(s->is_double);
    precond_size total = jacobi_precond.size(s);
    total.working_set += VECTOR_FIELDS * field + factors;
    total.traffic += (2 * VECTOR_FIELDS + FILTER_FIELDS) * field + factors;
    return total;
}

const precond hierarchical_precond = {
    .size = size,
    .setup = KERNELS(KERNEL_FACTOR, KERNEL_PROJECT, KERNEL_COARSEN, KERNEL_FACTOR_PARENTS),
    .apply = KERNELS(KERNEL_UPDATE_XR_RESTRICT, KERNEL_TRANSFORM),
    .direction = KERNELS(KERNEL_PROLONG_UPDATE_P),
    .host_setup = set_up};

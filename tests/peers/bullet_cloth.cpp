// Simulates a scene as one of Bullet's position-based soft bodies.
//
// Usage: bullet_cloth FRAMES_FILE < JOB. programs.py writes the job. Each frame's positions go to
// the file as floats, and the seconds spent stepping go to standard output.
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <vector>

const btScalar MARGIN = 0.005f;   // m
const btScalar SDF_VOXEL = 0.02f; // m; the default is as large as the sphere

template <class T> static T next()
{
    T value;
    std::cin >> value;
    return value;
}

// A count, and then that many records of `fields` numbers.
template <class T> static std::vector<T> next_list(size_t fields)
{
    std::vector<T> values(next<size_t>() * fields);
    for (T &value : values) {
        std::cin >> value;
    }
    return values;
}

static btSoftBody *read_cloth(btSoftBodyWorldInfo &info)
{
    const auto positions = next_list<btScalar>(3);
    const auto triangles = next_list<int>(3);
    btSoftBody *cloth = btSoftBodyHelpers::CreateFromTriMesh(
        info, positions.data(), triangles.data(), int(triangles.size() / 3), false);
    cloth->m_cfg.piterations = next<int>();
    cloth->m_cfg.aeromodel = btSoftBody::eAeroModel::V_TwoSidedLiftDrag;
    cloth->m_cfg.kDG = 1; // tela's drag coefficient; both take the air as 1.2 kg/m^3
    cloth->m_cfg.kDF = 1; // multiplies the collider's friction
    cloth->getCollisionShape()->setMargin(MARGIN);
    cloth->setTotalMass(next<btScalar>(), true);
    for (int pin : next_list<int>(1)) {
        cloth->setMass(pin, 0);
    }
    btSoftBodyHelpers::ReoptimizeLinkOrder(cloth);
    return cloth;
}

static void add_collider(btDynamicsWorld &world, btCollisionShape *shape, const btScalar *place,
                         btScalar friction)
{
    auto *body = new btRigidBody(0, nullptr, shape);
    body->getWorldTransform().setOrigin(btVector3(place[0], place[1], place[2]));
    body->setInterpolationWorldTransform(body->getWorldTransform());
    body->setFriction(friction);
    world.addRigidBody(body);
}

static void read_colliders(btDynamicsWorld &world)
{
    const auto spheres = next_list<btScalar>(5); // centre, radius and friction
    for (size_t k = 0; k < spheres.size(); k += 5) {
        add_collider(world, new btSphereShape(spheres[k + 3]), &spheres[k], spheres[k + 4]);
    }
    // Soft bodies meet convex shapes only, so a floor is the top of a box.
    const auto floors = next_list<btScalar>(2); // height and friction
    for (size_t k = 0; k < floors.size(); k += 2) {
        const btScalar centre[3] = {0, floors[k] - 1, 0};
        add_collider(world, new btBoxShape(btVector3(5, 1, 5)), centre, floors[k + 1]);
    }
}

static void write_frame(std::ofstream &file, const btSoftBody &cloth)
{
    for (int i = 0; i < cloth.m_nodes.size(); i++) {
        file.write(reinterpret_cast<const char *>(&cloth.m_nodes[i].m_x), 3 * sizeof(float));
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        std::cerr << "usage: bullet_cloth FRAMES_FILE < JOB\n";
        return 2;
    }
    std::cin.exceptions(std::ios::failbit);
    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btSoftRigidDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);

    const auto fps = next<btScalar>();
    const int frames = next<int>();
    const int substeps = next<int>();
    world.getWorldInfo().m_gravity = btVector3(0, -next<btScalar>(), 0);
    world.getWorldInfo().m_sparsesdf.setDefaultVoxelsz(SDF_VOXEL);
    world.getWorldInfo().m_sparsesdf.Reset();
    btSoftBody *cloth = read_cloth(world.getWorldInfo());
    world.addSoftBody(cloth);
    read_colliders(world);

    std::ofstream file(argv[1], std::ios::binary);
    std::chrono::duration<double> stepping{};
    write_frame(file, *cloth);
    for (int frame = 1; frame <= frames; frame++) {
        const auto began = std::chrono::steady_clock::now();
        for (int k = 0; k < substeps; k++) {
            world.stepSimulation(1 / (fps * btScalar(substeps)), 0);
        }
        stepping += std::chrono::steady_clock::now() - began;
        write_frame(file, *cloth);
    }
    std::cout << stepping.count() << '\n';
    return !file.flush();
}

// The least characters, as text: a triangle in the XY plane with a corner at the origin, which
// turns a right angle about Z in a second.
#pragma once

// Its bone `hand` is a child of `arm`, which keeps a quarter of the last corner. The animation
// `Turn` starts at 0.5 s.
#define TRIANGLE_GLTF_WITH(more_animations)                                                        \
    "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0, 1]}],\n"       \
    "\"nodes\": [{\"name\": \"body\", \"mesh\": 0, \"skin\": 0, \"translation\": [7, 7, 7]},\n"    \
    "  {\"name\": \"arm\", \"children\": [2], \"translation\": [0, 0, 2]}, {\"name\": "            \
    "\"hand\"}],\n"                                                                                \
    "\"skins\": [{\"joints\": [1, 2], \"inverseBindMatrices\": 5}],\n"                             \
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"JOINTS_0\": 1, "          \
    "\"WEIGHTS_0\": 2}}]}],\n"                                                                     \
    "\"animations\": [{\"name\": \"Turn\", \"samplers\": [{\"input\": 3, \"output\": 4}],\n"       \
    "  \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 2, \"path\": "                       \
    "\"rotation\"}}]}" more_animations "],\n"                                                      \
    "\"accessors\": [\n"                                                                           \
    "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},\n"          \
    "  {\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5121, \"count\": 3, \"type\": "  \
    "\"VEC4\"},\n"                                                                                 \
    "  {\"bufferView\": 0, \"byteOffset\": 48, \"componentType\": 5126, \"count\": 3, \"type\": "  \
    "\"VEC4\"},\n"                                                                                 \
    "  {\"bufferView\": 0, \"byteOffset\": 96, \"componentType\": 5126, \"count\": 2, \"type\": "  \
    "\"SCALAR\"},\n"                                                                               \
    "  {\"bufferView\": 0, \"byteOffset\": 104, \"componentType\": 5126, \"count\": 2, \"type\": " \
    "\"VEC4\"},\n"                                                                                 \
    "  {\"bufferView\": 0, \"byteOffset\": 136, \"componentType\": 5126, \"count\": 2, \"type\": " \
    "\"MAT4\"}],\n"                                                                                \
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 264}],\n"                                   \
    "\"buffers\": [{\"byteLength\": 264, \"uri\": \"data:application/octet-stream;base64,"         \
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAEAAAABAAAAAQAAAAAAAAAAgD8AAAAAAAAAAAAA"     \
    "AAAAAIA/AAAAAAAAAAAAAIA+AABAPwAAAAAAAAAAAAAAPwAAwD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAADzBDU/"     \
    "8wQ1PwAAgD8AAAAAAAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAAAAAAAAAA"     \
    "gD8AAIA/AAAAAAAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/"     \
    "\"}]}\n"

// In centimetres, with Z up. As in Maya's and Mixamo's files, it has a pre-rotation: 30 degrees.
#define TRIANGLE_FBX_WITH(more_properties)                                                         \
    "; FBX 7.4.0 project file\n"                                                                   \
    "FBXHeaderExtension: {\n FBXVersion: 7400\n}\n"                                                \
    "GlobalSettings: {\n Properties70: {\n"                                                        \
    "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"                                              \
    "  P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"                                           \
    "  P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n }\n}\n"                               \
    "Objects: {\n"                                                                                 \
    " Geometry: 1, \"Geometry::body\", \"Mesh\" {\n"                                               \
    "  Vertices: *9 {\n a: 0,0,0,100,0,0,0,100,0\n}\n"                                             \
    "  PolygonVertexIndex: *3 {\n a: 0,1,-3\n}\n }\n"                                              \
    " Model: 2, \"Model::body\", \"Mesh\" {\n  Properties70: {\n"                                  \
    "   P: \"PreRotation\", \"Vector3D\", \"Vector\", \"\",0,0,30\n" more_properties               \
    "   P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,200\n"                        \
    "   P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A+\",0,0,0\n  }\n }\n"                      \
    " AnimationStack: 3, \"AnimStack::body|Turn\", \"\" {\n }\n"                                   \
    " AnimationLayer: 4, \"AnimLayer::base\", \"\" {\n }\n"                                        \
    " AnimationCurveNode: 5, \"AnimCurveNode::R\", \"\" {\n }\n"                                   \
    " AnimationCurve: 6, \"AnimCurve::\", \"\" {\n"                                                \
    "  KeyTime: *2 {\n a: 0,46186158000\n}\n  KeyValueFloat: *2 {\n a: 0,90\n}\n }\n}\n"           \
    "Connections: {\n C: \"OO\",2,0\n C: \"OO\",1,2\n C: \"OO\",4,3\n C: \"OO\",5,4\n"             \
    " C: \"OP\",5,2, \"Lcl Rotation\"\n C: \"OP\",6,5, \"d|Z\"\n}\n"

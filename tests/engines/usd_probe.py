"""python usd_probe.py FILE.usda REPORT.json: what OpenUSD makes of an export."""
import json
import sys

from pxr import Usd, UsdGeom, UsdValidation


def plants_of(stage):
    instancer = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Foliage/Plants"))
    now = Usd.TimeCode.Default()
    to_world = instancer.ComputeLocalToWorldTransform(now)
    prototypes = [stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]
    primvars = UsdGeom.PrimvarsAPI(instancer)
    columns = (primvars.GetPrimvar(name).Get() for name in ("tint", "age", "viability", "key"))
    for local, index, identity, tint, age, viability, key in zip(
            instancer.ComputeInstanceTransformsAtTime(now, now), instancer.GetProtoIndicesAttr().Get(),
            instancer.GetIdsAttr().Get(), *columns, strict=True):
        matrix, prototype = local * to_world, prototypes[index]
        yield {"species": prototype.GetAttribute("vegbake:species").Get(),
               "variant": prototype.GetAttribute("vegbake:variant").Get(),
               "matrix": [matrix[column][row] for row in range(3) for column in range(4)],
               "linear": list(tint), "age": age, "viability": viability, "id": identity,
               "key": key if prototype.GetAttribute("vegbake:harvestable").Get() else None}


def main(source, report):
    stage = Usd.Stage.Open(source)
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    faults = [fault.GetMessage() for fault in UsdValidation.ValidationContext(validators).Validate(stage)]
    terrain = UsdGeom.Mesh(stage.GetPrimAtPath("/Foliage/Terrain"))
    for mesh in (UsdGeom.Mesh(prim) for prim in Usd.PrimRange.AllPrims(stage.GetPseudoRoot())):
        if mesh:
            valid, why = UsdGeom.Mesh.ValidateTopology(mesh.GetFaceVertexIndicesAttr().Get(),
                                                       mesh.GetFaceVertexCountsAttr().Get(),
                                                       len(mesh.GetPointsAttr().Get()))
            faults += [] if valid else [why]
    with open(report, "w", encoding="utf-8") as file:
        json.dump({"version": "{1}.{2}".format(*Usd.GetVersion()), "faults": faults,
                   "up": UsdGeom.GetStageUpAxis(stage), "unit": UsdGeom.GetStageMetersPerUnit(stage),
                   "terrain": [list(point) for point in terrain.GetPointsAttr().Get()] if terrain else [],
                   "plants": list(plants_of(stage))}, file)


main(*sys.argv[1:])

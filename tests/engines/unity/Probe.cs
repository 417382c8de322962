// Imports ./*.bin into the stand-in for Unity, and reports what the scene draws, into report.json.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using Vegbake;

static class Probe {
    static GameObject Prefab(string name) {
        var prefab = new GameObject(name);
        prefab.transform.position = new Vector3(3, 2, 1);
        prefab.AddComponent<Renderer>();
        prefab.AddComponent<MeshFilter>().sharedMesh = new Mesh { name = name };
        AssetDatabase.Assets[$"Assets/{name}.prefab"] = prefab;
        return prefab;
    }

    static string Json(string model, params double[] numbers) =>
        $"[\"{model}\",{string.Join(",", numbers.Select(number => number.ToString("R")))}]";

    // Each instance is its model, 3x4 matrix, age and colour. Each tree is its model, place, yaw and scale.
    static string Scene() {
        var instances = new List<string>();
        Graphics.Drawn = (mesh, matrices, values) => instances.AddRange(matrices.Select((matrix, i) => {
            var m = matrix.Transposed;
            return Json(mesh.name, m.M11, m.M21, m.M31, m.M41, m.M12, m.M22, m.M32, m.M42, m.M13, m.M23,
                        m.M33, m.M43, values.Floats[i], values.Vectors[i].x, values.Vectors[i].y,
                        values.Vectors[i].z);
        }));
        foreach (VegbakeFoliage foliage in Resources.FindObjectsOfTypeAll<VegbakeFoliage>())
            foliage.GetType()
                .GetMethod("Update", BindingFlags.Instance | BindingFlags.NonPublic)
                .Invoke(foliage, null);
        var trees = from terrain in Terrain.activeTerrains let data =
            terrain.terrainData from tree in data.treeInstances let place =
                terrain.GetPosition().Value +
                tree.position.Value *
                    data.size.Value select Json(data.treePrototypes[tree.prototypeIndex].prefab.name, place.X,
                                                place.Y, place.Z, tree.rotation, tree.heightScale);
        return $"{{\"instances\":[{string.Join(",", instances)}],\"trees\":[{string.Join(",", trees)}]}}";
    }

    static VegbakeFoliage Import(string name, bool asTrees) {
        File.Copy(name + ".bin", "foliage.bin", true);
        return VegbakeImporter.Import("foliage.bin", asTrees);
    }

    // Two terrains side by side, of which the second has a tree that was painted by hand.
    static void AddTerrains(float[] box) {
        foreach (float x in new[] { box[0], box[0] + box[2] / 2 }) {
            Terrain terrain = new GameObject("terrain").AddComponent<Terrain>();
            terrain.transform.position = new Vector3(x, -50, box[1]);
            terrain.terrainData.size = new Vector3(box[2] / 2, 100, box[3]);
        }
        Terrain.activeTerrains[1].terrainData.treePrototypes =
            new[] { new TreePrototype { prefab = Prefab("painted") } };
        Terrain.activeTerrains[1].terrainData.treeInstances = new TreeInstance[1];
    }

    // The arguments are the terrain's corner and size: x, z, width, depth.
    static void Main(string[] arguments) {
        System.Globalization.CultureInfo.CurrentCulture = System.Globalization.CultureInfo.InvariantCulture;
        AddTerrains(arguments.Select(float.Parse).ToArray());
        foreach (string name in new[] { "oak", "far", "elm" }) Prefab(name);
        var report = new Dictionary<string, string>();

        Import("earlier", true);
        GameObject chosen = Prefab("chosen");
        foreach (var model in Import("hillside", true).models.Where(model => model.species != "oak"))
            model.prefab = chosen;
        Import("hillside", true);
        report["trees"] = Scene();

        Import("hillside", false);
        Import("hillside", false);
        report["meshes"] = Scene();
        try {
            Import("damaged", true);
        } catch (InvalidDataException) {
            report["damaged"] = Scene();
        }
        Camera.main = new GameObject("camera").AddComponent<Camera>();
        Camera.main.transform.position = new Vector3(0, 400, 0);
        report["from afar"] = Scene();
        File.WriteAllText(
            "report.json",
            "{" + string.Join(",", report.Select(step => $"\"{step.Key}\":{step.Value}")) + "}");
    }
}

// Tools > vegbake. Either import replaces an earlier one of a file of the same name, and keeps the prefabs
// chosen on its VegbakeFoliage. It has not been run in Unity.
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Vegbake {
    public static class VegbakeImporter {
        const string Folder = "Assets/Vegbake/Bakes";

        [MenuItem("Tools/vegbake/Import as Instanced Meshes...")]
        static void AskForMeshes() => Ask(false);

        [MenuItem("Tools/vegbake/Import as Terrain Trees...")]
        static void AskForTrees() => Ask(true);

        static void Ask(bool asTrees) {
            string path = EditorUtility.OpenFilePanel("Import a vegbake instance file", "", "bin");
            if (path != "") Import(path, asTrees);
        }

        // A damaged file throws before anything changes.
        public static VegbakeFoliage Import(string path, bool asTrees) {
            byte[] bytes = File.ReadAllBytes(path);
            var bake = new Reader(new MemoryStream(bytes));
            List<Batch> batches = Conversion.Batches(bake);

            string name = Path.GetFileNameWithoutExtension(path);
            VegbakeFoliage foliage = Resources.FindObjectsOfTypeAll<VegbakeFoliage>().FirstOrDefault(
                each => each.importName == name && !EditorUtility.IsPersistent(each));
            if (foliage == null) foliage = new GameObject(name).AddComponent<VegbakeFoliage>();
            foliage.importName = name;
            ChooseModels(foliage, bake);
            ReplaceTrees(foliage, bake, asTrees ? batches : new List<Batch>());
            foliage.bake = asTrees ? null : Store(name, bytes);
            foliage.Refresh();
            EditorUtility.SetDirty(foliage);
            return foliage;
        }

        static TextAsset Store(string name, byte[] bytes) {
            string path = $"{Folder}/{name}.bytes";
            Directory.CreateDirectory(Folder);
            File.WriteAllBytes(path, bytes);
            AssetDatabase.ImportAsset(path);
            return AssetDatabase.LoadAssetAtPath<TextAsset>(path);
        }

        static void ChooseModels(VegbakeFoliage foliage, Reader bake) {
            // Prefabs come before the model files that they are made from.
            ILookup<string, string> paths = AssetDatabase.FindAssets("t:GameObject")
                                                .Select(guid => AssetDatabase.GUIDToAssetPath(guid))
                                                .OrderBy(path => !path.EndsWith(".prefab"))
                                                .ToLookup(Stem);
            System.Func<string, GameObject> named = asset =>
                paths[Stem(asset)]
                    .Select(path => AssetDatabase.LoadAssetAtPath<GameObject>(path))
                    .FirstOrDefault();

            var models = new List<VegbakeFoliage.Model>();
            foreach (Species species in bake.Species) {
                for (int i = 0; i < species.Variants.Count; i++) {
                    Variant variant = species.Variants[i];
                    VegbakeFoliage.Model model =
                        foliage.Find(species, i) ??
                        new VegbakeFoliage.Model { species = species.Name, variant = variant.Name };
                    if (model.prefab == null) model.prefab = named(variant.Asset);
                    if (model.impostor == null) model.impostor = named(variant.Impostor);
                    if (model.prefab == null)
                        Debug.LogWarning(
                            $"vegbake: no prefab is named as {variant.Asset}; choose one for " +
                            $"{species.Name} on the {foliage.importName} object, and import again");
                    models.Add(model);
                }
            }
            foliage.models = models;
        }

        // Path's own method throws on characters that a species' name may hold.
        static string Stem(string path) {
            string name = path.Split('/', '\\').Last();
            return name.Contains(".") ? name.Substring(0, name.LastIndexOf('.')) : name;
        }

        // A tree has no tag, so the earlier import's are known by their prefabs.
        static void ReplaceTrees(VegbakeFoliage foliage, Reader bake, List<Batch> batches) {
            System.Func<Batch, GameObject> prefabOf = batch =>
                foliage.Find(bake.Species[batch.Species], batch.Variant).prefab;
            List<Batch> drawn = batches.Where(batch => prefabOf(batch) != null).ToList();
            if (drawn.Count == 0 && foliage.treePrefabs.Count == 0) return;

            int left = drawn.Sum(batch => batch.Plants.Length);
            foreach (Terrain terrain in Terrain.activeTerrains) {
                TerrainData data = terrain.terrainData;
                Undo.RegisterCompleteObjectUndo(new Object[] { data, foliage }, "Import vegbake trees");
                List<TreePrototype> prototypes = data.treePrototypes.ToList();
                List<TreeInstance> trees =
                    data.treeInstances
                        .Where(tree => !foliage.treePrefabs.Contains(prototypes[tree.prototypeIndex].prefab))
                        .ToList();
                left += trees.Count;
                foreach (Batch batch in drawn) {
                    GameObject prefab = prefabOf(batch);
                    if (!prototypes.Any(each => each.prefab == prefab))
                        prototypes.Add(new TreePrototype { prefab = prefab });
                    trees.AddRange(
                        TreesOn(terrain, batch, prototypes.FindIndex(each => each.prefab == prefab)));
                }
                left -= trees.Count;
                data.treePrototypes = prototypes.ToArray();
                data.SetTreeInstances(trees.ToArray(), false);  // Snapping would undo the sinking of roots.
                EditorUtility.SetDirty(data);
            }
            foliage.treePrefabs = drawn.Select(prefabOf).Distinct().ToList();
            if (left > 0) Debug.LogWarning($"vegbake: {left} plants are over no terrain, and were left out");
        }

        static IEnumerable<TreeInstance> TreesOn(Terrain terrain, Batch batch, int prototype) {
            Vector3 at = terrain.GetPosition(), extent = terrain.terrainData.size;
            double[] corner = { at.x, at.y, at.z }, size = { extent.x, extent.y, extent.z };
            foreach (Plant plant in batch.Plants) {
                double[] share = Conversion.OnTerrain(plant, corner, size);
                if (share == null) continue;
                yield return new TreeInstance {
                    prototypeIndex = prototype,
                    position = new Vector3((float)share[0], (float)share[1], (float)share[2]),
                    rotation = Conversion.Yaw(plant),
                    widthScale = plant.Scale,
                    heightScale = plant.Scale,
                    color = new Color32(plant.R, plant.G, plant.B, 255),
                    lightmapColor = new Color32(255, 255, 255, 255),
                };
            }
        }
    }
}

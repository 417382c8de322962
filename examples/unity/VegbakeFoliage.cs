// One import, which Editor/VegbakeImporter.cs sets up. It draws the plants as instanced meshes, unless they
// went into terrains as trees. It has not been run in Unity.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Vegbake {
    [ExecuteAlways]
    public sealed class VegbakeFoliage : MonoBehaviour {
        [Serializable]
        public sealed class Model {
            public string species, variant;
            [Tooltip("Without one, these plants are left out")]
            public GameObject prefab;
            public GameObject impostor;
        }

        [Tooltip("Empty if the plants are terrain trees")]
        public TextAsset bake;
        public List<Model> models = new List<Model>();
        [HideInInspector]
        public string importName;
        [HideInInspector]
        public List<GameObject> treePrefabs = new List<GameObject>();

        sealed class Draw {
            public RenderParams Settings;
            public Mesh Mesh;
            public int Submesh;
            public Matrix4x4[] Matrices;
            public Vector3 Centre;
            public double From, To;
        }

        List<Draw> draws;

        public Model Find(Species species, int variant) => models.Find(
            model => model.species == species.Name && model.variant == species.Variants[variant].Name);

        // Reads the file again before the next frame.
        public void Refresh() => draws = null;

        void OnValidate() => Refresh();

        void Update() {
            if (draws == null) Load();
            Camera eye = Application.isPlaying ? Camera.main : null;
            foreach (Draw draw in draws) {
                float distance = eye != null ? Vector3.Distance(eye.transform.position, draw.Centre) : 0;
                if (distance >= draw.From && distance < draw.To)
                    Graphics.RenderMeshInstanced(draw.Settings, draw.Mesh, draw.Submesh, draw.Matrices);
            }
        }

        void Load() {
            draws = new List<Draw>();
            if (bake == null) return;
            var reader = new Reader(new MemoryStream(bake.bytes));
            foreach (Batch batch in Conversion.Batches(reader)) {
                Species species = reader.Species[batch.Species];
                Model model = Find(species, batch.Variant);
                if (model == null || model.prefab == null) continue;
                double cull = species.LodCull > 0 ? species.LodCull : double.PositiveInfinity;
                bool changes =
                    model.impostor != null && species.LodImpostor > 0 && species.LodImpostor < cull;
                AddDraws(batch.Plants, model.prefab, 0, changes ? species.LodImpostor : cull);
                if (changes) AddDraws(batch.Plants, model.impostor, species.LodImpostor, cull);
            }
        }

        static Vector3 Place(Plant plant) => new Vector3((float)plant.X, (float)plant.Y, (float)plant.Z);

        void AddDraws(Plant[] plants, GameObject prefab, double from, double to) {
            var values = new MaterialPropertyBlock();
            values.SetFloatArray("_VegbakeAge", plants.Select(plant => plant.Age).ToArray());
            values.SetVectorArray(
                "_VegbakeColor",
                plants
                    .Select(plant =>
                                (Vector4) new Color(plant.R / 255f, plant.G / 255f, plant.B / 255f).linear)
                    .ToArray());
            var centre =
                new Vector3((float)plants.Average(plant => plant.X), (float)plants.Average(plant => plant.Y),
                            (float)plants.Average(plant => plant.Z));

            LODGroup levels = prefab.GetComponentInChildren<LODGroup>();
            Renderer[] parts =
                levels != null ? levels.GetLODs()[0].renderers : prefab.GetComponentsInChildren<Renderer>();
            foreach (Renderer part in parts) {
                MeshFilter filter = part != null ? part.GetComponent<MeshFilter>() : null;
                if (filter == null || filter.sharedMesh == null) continue;
                // A prefab's root keeps its rotation and scale, which stand a model upright, but not its
                // place.
                Matrix4x4 within =
                    Matrix4x4.Translate(-prefab.transform.position) * part.transform.localToWorldMatrix;
                Matrix4x4[] matrices =
                    plants
                        .Select(plant => Matrix4x4.TRS(Place(plant),
                                                       new Quaternion(plant.Qx, plant.Qy, plant.Qz, plant.Qw),
                                                       new Vector3(plant.Scale, plant.Scale, plant.Scale)) *
                                         within)
                        .ToArray();
                for (int i = 0; i < Math.Min(part.sharedMaterials.Length, filter.sharedMesh.subMeshCount);
                     i++) {
                    Material material = part.sharedMaterials[i];
                    if (material == null) continue;
                    material.enableInstancing = true;
                    var settings = new RenderParams(material) {
                        matProps = values,
                        shadowCastingMode = ShadowCastingMode.On,
                        receiveShadows = true,
                    };
                    draws.Add(new Draw { Settings = settings, Mesh = filter.sharedMesh, Submesh = i,
                                         Matrices = matrices, Centre = centre, From = from, To = to });
                }
            }
        }
    }
}

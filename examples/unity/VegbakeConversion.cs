// An instance file in Unity's terms: left-handed, with z counted from the terrain's far edge. It makes no
// call to the engine.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Vegbake {
    // Plants of one variant and cell, few enough for one instanced draw.
    public sealed class Batch {
        public int Species, Variant;
        public Plant[] Plants;
    }

    public static class Conversion {
        // Unity draws 1023 instances a call, and 511 unless the shader assumes uniform scaling.
        public const int MaxBatch = 511;

        public static Plant ToUnity(Plant plant, Reader bake) {
            plant.Z = bake.Terrain[3] - bake.Terrain[1] - plant.Z;
            plant.Qx = -plant.Qx;
            plant.Qy = -plant.Qy;
            return plant;
        }

        public static List<Batch> Batches(Reader bake) {
            var batches = new List<Batch>();
            foreach (Cell cell in bake.Cells) {
                var models = bake.Plants(cell).GroupBy(plant => new { plant.Species, plant.Variant });
                foreach (var model in models) {
                    List<Plant> plants = model.Select(plant => ToUnity(plant, bake)).ToList();
                    for (int first = 0; first < plants.Count; first += MaxBatch) {
                        batches.Add(new Batch {
                            Species = model.Key.Species,
                            Variant = model.Key.Variant,
                            Plants =
                                plants.GetRange(first, Math.Min(MaxBatch, plants.Count - first)).ToArray(),
                        });
                    }
                }
            }
            return batches;
        }

        // A converted plant's turn about Y, without its tilt: from 0 to 2 pi, clockwise from above.
        public static float Yaw(Plant plant) =>
            (float)((2 * Math.Atan2(plant.Qy, plant.Qw) + 2 * Math.PI) % (2 * Math.PI));

        // A converted plant's place as shares of a terrain's size, or null if it is not over that terrain.
        public static double[] OnTerrain(Plant plant, double[] corner, double[] size) {
            double x = (plant.X - corner[0]) / size[0], z = (plant.Z - corner[2]) / size[2];
            // The bake's near edge is Unity's far one, so tiles that meet share no plant.
            return x >= 0 && x < 1 && z > 0 && z <= 1 ? new[] { x, (plant.Y - corner[1]) / size[1], z }
                                                      : null;
        }
    }
}

// A stand-in for the part of Unity's API that the importer calls, which records the scene. It shows that
// the importer's own logic holds, and nothing about Unity itself.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Maths = System.Numerics;

namespace UnityEngine {
    public class ExecuteAlways : Attribute {}
    public class HideInInspector : Attribute {}
    public class Tooltip : Attribute { public Tooltip(string text) {} }

    public struct Vector3 {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public Maths.Vector3 Value => new Maths.Vector3(x, y, z);
        public static Vector3 operator -(Vector3 v) => new Vector3(-v.x, -v.y, -v.z);
        public static float Distance(Vector3 a, Vector3 b) => Maths.Vector3.Distance(a.Value, b.Value);
    }
    public struct Quaternion {
        public Maths.Quaternion Value;
        public Quaternion(float x, float y, float z, float w) { Value = new Maths.Quaternion(x, y, z, w); }
    }
    public struct Matrix4x4 {
        public Maths.Matrix4x4 Transposed;
        static Matrix4x4 Of(Maths.Matrix4x4 m) => new Matrix4x4 { Transposed = m };
        public static Matrix4x4 Translate(Vector3 by) => Of(Maths.Matrix4x4.CreateTranslation(by.Value));
        public static Matrix4x4 TRS(Vector3 place, Quaternion turn, Vector3 scale) => Translate(place) *
            Of(Maths.Matrix4x4.CreateFromQuaternion(turn.Value)) * Of(Maths.Matrix4x4.CreateScale(scale.Value));
        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => Of(b.Transposed * a.Transposed);
    }
    public struct Vector4 { public float x, y, z; }
    public struct Color {
        public float r, g, b;
        public Color(float r, float g, float b) { this.r = r; this.g = g; this.b = b; }
        static float Linear(float v) =>
            v <= 0.04045f ? v / 12.92f : (float)Math.Pow((v + 0.055) / 1.055, 2.4);
        public Color linear => new Color(Linear(r), Linear(g), Linear(b));
        public static implicit operator Vector4(Color c) => new Vector4 { x = c.r, y = c.g, z = c.b };
    }
    public struct Color32 {
        public byte r, g, b;
        public Color32(byte r, byte g, byte b, byte a) { this.r = r; this.g = g; this.b = b; }
    }

    public class Object {
        public static readonly List<Object> All = new List<Object>();
        public string name;
        public Object() { All.Add(this); }
    }
    public class Transform {
        public Vector3 position;
        public Matrix4x4 localToWorldMatrix => Matrix4x4.Translate(position);
    }
    public class GameObject : Object {
        public readonly Transform transform = new Transform();
        public GameObject(string name) { this.name = name; }
        public T AddComponent<T>() where T : Component, new() => new T { gameObject = this };
        public T[] GetComponentsInChildren<T>() where T : Component =>
            All.OfType<T>().Where(each => each.gameObject == this).ToArray();
        public T GetComponentInChildren<T>() where T : Component =>
            GetComponentsInChildren<T>().FirstOrDefault();
    }
    public class Component : Object {
        public GameObject gameObject;
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() where T : Component => gameObject.GetComponentInChildren<T>();
    }
    public class MonoBehaviour : Component {}
    public class Camera : Component { public static Camera main; }
    public class Mesh : Object { public int subMeshCount = 1; }
    public class Material : Object { public bool enableInstancing; }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class Renderer : Component { public Material[] sharedMaterials = { new Material() }; }
    public struct LOD { public Renderer[] renderers; }
    public class LODGroup : Component { public LOD[] GetLODs() => throw new NotSupportedException(); }
    public class TextAsset : Object { public byte[] bytes; }

    public class MaterialPropertyBlock {
        public float[] Floats;
        public Vector4[] Vectors;
        public void SetFloatArray(string name, float[] values) => Floats = values;
        public void SetVectorArray(string name, Vector4[] values) => Vectors = values;
    }
    namespace Rendering { public enum ShadowCastingMode { On } }
    public struct RenderParams {
        public Material material;
        public MaterialPropertyBlock matProps;
        public Rendering.ShadowCastingMode shadowCastingMode;
        public bool receiveShadows;
        public RenderParams(Material material) : this() { this.material = material; }
    }
    public static class Graphics {
        public static Action<Mesh, Matrix4x4[], MaterialPropertyBlock> Drawn;
        public static void RenderMeshInstanced(RenderParams settings, Mesh mesh, int submesh,
                                               Matrix4x4[] instances) {
            if (instances.Length > 511 || !settings.material.enableInstancing)
                throw new InvalidOperationException();
            Drawn(mesh, instances, settings.matProps);
        }
    }

    public class TreePrototype { public GameObject prefab; }
    public struct TreeInstance {
        public int prototypeIndex;
        public Vector3 position;
        public float rotation, widthScale, heightScale;
        public Color32 color, lightmapColor;
    }
    public class TerrainData : Object {
        public Vector3 size;
        public TreePrototype[] treePrototypes = {};
        public TreeInstance[] treeInstances = {};
        public void SetTreeInstances(TreeInstance[] instances, bool snapToHeightmap) =>
            treeInstances = instances;
    }
    public class Terrain : Component {
        public readonly TerrainData terrainData = new TerrainData();
        public static Terrain[] activeTerrains => All.OfType<Terrain>().ToArray();
        public Vector3 GetPosition() => transform.position;
    }

    public static class Application { public static bool isPlaying = true; }
    public static class Debug { public static void LogWarning(object message) => Console.WriteLine(message); }
    public static class Resources {
        public static T[] FindObjectsOfTypeAll<T>() => Object.All.OfType<T>().ToArray();
    }
}

namespace UnityEditor {
    using Object = UnityEngine.Object;

    public class MenuItem : Attribute { public MenuItem(string path) {} }
    public static class Undo {
        public static void RegisterCompleteObjectUndo(Object[] objects, string name) {}
    }
    public static class EditorUtility {
        public static string OpenFilePanel(string title, string folder, string extension) => "";
        public static bool IsPersistent(Object target) => false;
        public static void SetDirty(Object target) {}
    }
    public static class AssetDatabase {
        public static readonly Dictionary<string, Object> Assets = new Dictionary<string, Object>();
        public static string[] FindAssets(string filter) =>
            Assets.Keys.Where(path => Assets[path] is UnityEngine.GameObject).ToArray();
        public static string GUIDToAssetPath(string guid) => guid;
        public static T LoadAssetAtPath<T>(string path) where T : Object => Assets[path] as T;
        public static void ImportAsset(string path) =>
            Assets[path] = new UnityEngine.TextAsset { bytes = File.ReadAllBytes(path) };
    }
}

// node probe.js FILE.glb REPORT.json: what three.js and Khronos's validator make of an export.
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import validator from "gltf-validator";
import { Color, Matrix4, REVISION, Raycaster, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [input, output] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(input));
const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, "");
scene.updateMatrixWorld(true);
const terrain = scene.getObjectByName("Terrain");

/** The height of the terrain under a place, or null. @param {Vector3} place */
function groundUnder(place) {
    if (!terrain) return null;
    const ray = new Raycaster(place.clone().setY(1000), new Vector3(0, -1, 0));
    return ray.intersectObject(terrain)[0]?.point.y ?? null;
}

/** @type {object[]} */
const plants = [];
scene.traverse((node) => {
    for (let i = 0; node.isInstancedMesh && i < node.count; ++i) {
        const matrix = new Matrix4();
        const color = new Color();
        node.getMatrixAt(i, matrix);
        node.getColorAt(i, color);
        matrix.premultiply(node.matrixWorld);
        plants.push({
            species: node.userData.species,
            variant: node.userData.variant,
            vertices: node.geometry.attributes.position.count,
            ground: groundUnder(new Vector3().setFromMatrixPosition(matrix)),
            matrix: matrix.transpose().elements.slice(0, 12),
            linear: color.toArray(),
        });
    }
});
const faults = issues.messages.filter((/** @type {{severity: number}} */ issue) => issue.severity < 2);
writeFileSync(output, JSON.stringify({ version: `r${REVISION}`, faults, plants }));

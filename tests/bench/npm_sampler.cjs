// Times fast-2d-poisson-disk-sampling on the benchmark's flat square. Only its generation is timed.
// usage: node npm_sampler.cjs FOLDER_WITH_NODE_MODULES
const Sampler = require(require.resolve("fast-2d-poisson-disk-sampling", { paths: [process.argv[2]] }));

const start = process.cpuUsage();
const plants = new Sampler({ shape: [2048, 2048], radius: 2, tries: 5 }).fill().length;
const { user, system } = process.cpuUsage(start);
console.log(JSON.stringify({ plants, cpu: (user + system) / 1e6 }));

#include "cli/baking/job.h"
#include "cli/common.h"

namespace vegbake::impl {
namespace {

int run_bake(const Arguments& arguments) {
    if (arguments.text("--output").empty() && !arguments.has("--preview") && !arguments.has("--report")) {
        throw input_error("say where the plants go, as in: vegbake {} -o foliage.bin",
                          arguments.text("world"));
    }
    if (const std::string preview = arguments.text("--preview");
        !extension_of(preview).empty() && extension_of(preview) != "png") {
        throw input_error("--preview {}: the picture is a PNG, so give it a name that ends in .png", preview);
    }
    if (const std::string kind = extension_of(arguments.text("--output"));
        kind == "csv" || kind == "glb" || kind == "usda" || kind == "ply") {
        throw input_error(
            "a bake writes an instance file; bake to foliage.bin, and then run: vegbake export foliage.bin "
            "-o {}",
            arguments.text("--output"));
    }
    if (arguments.has("--depfile-target") && !arguments.has("--depfile")) {
        throw input_error("--depfile-target needs a --depfile to be written in");
    }
    if (arguments.has("--preview-species") && !arguments.has("--preview"))
        throw input_error("--preview-species needs a --preview to be drawn in");
    if (arguments.has("--watch")) return watch_and_bake(arguments);
    // Never freed: the system takes it back faster at the end than it could be taken apart.
    static auto* const session = new BakeSession;
    return run_bake_job(arguments, *session);
}

}  // namespace

Command bake_command() {
    return {
        "bake",
        "Grow a world's plants into an instance file",
        world_options({
            {"--output", "FILE", "The instance file; needed unless there is a --preview or --report", "-o"},
            {"--preview", "PNG", "Also draw the plants from above"},
            {.name = "--preview-species",
             .value = "NAMES",
             .help = "Draw only these, separated by commas",
             .repeats = true},
            {"--report", "JSON", "Also write counts, histograms and times, for CI"},
            {"--region", "X0,Z0,X1,Z1", "Bake only this rectangle, in metres, without its far edges"},
            {"--shard", "I/N", "Bake only the I-th of N bands, counting from 0"},
            {"--cache", "DIR", "Keep the plants in this folder, and regrow only what an edit can reach"},
            {"--depfile", "FILE", "Also list the files that were read, for Make or Ninja"},
            {"--depfile-target", "NAME", "What depends on them there; the instance file by default"},
            {"--strict", "", "Exit with 1 if there is a warning"},
            {"--watch", "", "Bake again whenever a rule file or map changes, until Ctrl-C"},
            {"--quiet", "", "Print only warnings and errors", "-q"},
        }),
        {{"vegbake world.json -o foliage.bin", "Bake a world; the word bake may be left out"},
         {"vegbake world.json --preview top.png --set species.pine.density=300", "Try a change"},
         {"vegbake world.json --preview top.png --watch", "Redraw the picture on every save"},
         {"vegbake world.json -o foliage.bin --cache .cache", "Rebake quickly after painting a map"},
         {"vegbake world.json -o part3.bin --shard 3/8", "Bake one part, for merge to join"}},
        run_bake,
    };
}

}  // namespace vegbake::impl

#include <assay/baseline/check.hpp>
#include <assay/baseline/check_lines.hpp>
#include <assay/baseline/detail/cases/line_matcher.hpp>
#include <assay/baseline/detail/cases/rereadable_file.hpp>
#include <assay/baseline/run_check.hpp>
#include <assay/baseline/update.hpp>
#include <assay/io/detail/files/replacement.hpp>
#include <assay/io/pattern.hpp>

#include "support/support.hpp"

#include <array>
#include <random>

namespace {

assay::row by_rule(const std::string& pattern, std::string_view baseline, std::string_view log,
                   assay::log_comma comma = {}) {
    const support::scratch_folder folder;
    assay::report kept;
    assay::check_log(folder.write("log", log), folder.write("baseline", baseline), {{{"case", {pattern}}}}, kept,
                     {.comma = comma});
    return kept.rows.at(0);
}

bool rule_passes(const std::string& pattern, std::string_view baseline, std::string_view log,
                 assay::log_comma comma = {}) {
    return by_rule(pattern, baseline, log, comma).verdict == assay::verdict::pass;
}

assay::row by_lines(std::string_view baseline, std::string_view log, const assay::line_check_options& options = {}) {
    const support::scratch_folder folder;
    assay::report kept;
    assay::check_lines(folder.write("log", log), folder.write("baseline", baseline), kept, options);
    return kept.rows.at(0);
}

using line_pairs = std::vector<std::pair<std::string, std::string>>;

}  // namespace

TEST_CASE("a tolerance is inclusive, in plain doubles, and a percentage is of the baseline") {
    CHECK(rule_passes("x={{float,tolerance=0.5}}", "x=1", "x=1.5"));
    CHECK_FALSE(rule_passes("x={{float,tolerance=0.1}}", "x=1.0", "x=1.1"));
    CHECK(rule_passes("x={{float,tolerance=50%}}", "x=-4", "x=-2"));
    CHECK_FALSE(rule_passes("x={{float,tolerance=50%}}", "x=-2", "x=-4"));
    CHECK_FALSE(rule_passes("x={{float,tolerance=500%}}", "x=0", "x=1"));
    CHECK(rule_passes("x={{float}}", "x=2e-006", "x= 0.000002"));
    CHECK_FALSE(rule_passes("x={{integer,tolerance=5}}", "x=1", "x=2"));
    CHECK(rule_passes("x={{integer}}.", "x=01.9", "x=1.2"));
}

TEST_CASE("a number is read whole") {
    CHECK_FALSE(rule_passes("x={{float}}", "x=1E5", "x=1E9"));
    CHECK_FALSE(rule_passes("x={{float}}", "x=1.e-05", "x=1.e-03"));
    CHECK_FALSE(rule_passes("x={{integer}}", "x=123456789012345678901", "x=123456789012345678902"));
    for (const auto& pair : line_pairs{{"1,234", "1,999"},
                                       {"0,5", "0,9"},
                                       {"0,5", "0,05"},
                                       {"-0,5", "0,5"},
                                       {"1,234,567", "1,234,568"},
                                       {"1.234,5", "1.234,6"},
                                       {"1,234.5", "1,234.6"},
                                       {"12,34,567", "12,34,568"},
                                       {"1,5e-3", "1,5e-4"},
                                       {"1_000", "1_001"},
                                       {"1'000", "1'001"},
                                       {"1\u202F000", "1\u202F001"},
                                       {"1.5D+03", "1.5D+09"},
                                       {"0x1F", "0x2F"},
                                       {"1.2.3", "1.2.4"},
                                       {"1.9", "1.2"},
                                       {"2.5", "1.5"},
                                       {"+1", "+2"},
                                       {"\u22121", "1"}}) {
        const std::string before = "x=1 s\nx=" + pair.first + " s";
        const std::string after = "x=1 s\nx=" + pair.second + " s";
        for (const char* pattern : {"x={{float}}", "x={{integer}}", "{{float}} s", "{{integer}} s"}) {
            INFO(std::string(pattern), " on ", pair.first);
            CHECK_FALSE(rule_passes(pattern, before, after));
            CHECK(rule_passes(pattern, before, before));
        }
        CHECK_MESSAGE(by_lines(before, after, {.mask_timings = false}).verdict == assay::verdict::fail, pair.first);
    }
}

TEST_CASE("a number in a locale's spelling has its value") {
    for (const auto& pair : line_pairs{{"0.5", "0,5"},
                                       {"1234567", "1,234,567"},
                                       {"-1234.5", "-1.234,5"},
                                       {"1,234.5", "1234.5"},
                                       {"0.0015", "1,5e-3"},
                                       {"1000", "1_000"}}) {
        CAPTURE(pair.second);
        CHECK(rule_passes("x={{float}}, y", "x=" + pair.first + ", y", "x=" + pair.second + ", y"));
        CHECK(by_lines("x=" + pair.first + ", y", "x=" + pair.second + ", y").message == "");
    }
    CHECK(rule_passes("x={{float,tolerance=0.25}}", "x=0,875", "x=1,125"));
    CHECK_CONTAINS(by_rule("x={{float,tolerance=0.25}}", "x=0,5", "x=1,0").message, "1,0, expected 0,5: off by 0.5,");
}

TEST_CASE("commas still separate the items of a list") {
    CHECK(rule_passes("x={{integer}}", "x=1,2,3", "x=1,5,6"));
    CHECK(rule_passes("x={{float}}", "x=0.5,12", "x=0.5,13"));
    CHECK(rule_passes("[{{integer}},{{float,tolerance=5}}]", "[1,234]", "[1,238]"));
    CHECK(rule_passes("x={{integer}}", "x=3,17", "x=3,18", assay::log_comma::separator));
    CHECK(by_lines("3,0.5,100", "3,0.5,101", {.rtol = 0.1}).message == "");
}

TEST_CASE("where a comma's meaning decides, the check fails until it is told") {
    using enum assay::log_comma;
    const std::string rule = "x={{float,tolerance=0.5}}";
    CHECK_CONTAINS(by_rule(rule, "x=1,234", "x=1,240").message, "with --comma thousands");
    CHECK(rule_passes(rule, "x=1,234", "x=1,240", decimal));
    CHECK_FALSE(rule_passes(rule, "x=1,234", "x=1,240", thousands));
    CHECK_FALSE(rule_passes(rule, "x=0,1", "x=0,9", thousands));
    CHECK(rule_passes("x={{float,tolerance=1%}}", "x=1,234", "x=1,240"));

    CHECK_CONTAINS(by_lines("[1024,3]", "[1024,4]", {.rtol = 1e-3}).message, "with --comma separator");
    CHECK(by_lines("1024,3 in 1,5 s", "1024,4 in 2,25 s", {.rtol = 1e-3, .comma = decimal}).message == "");
    CHECK_CONTAINS(by_lines("1,000", "2,000", {.atol = 1}).message, "off by 1000");
}

TEST_CASE("a non-finite value in any spelling is selected, and equals only its own kind") {
    const std::string pattern = "x={{float,tolerance=1e300}};";
    for (const std::string nan : {"nan", "-NaN", "-nan(ind)", "1.#QNAN0", "-1.#IND", "1.#R", "-1.#IND00e+000"}) {
        CAPTURE(nan);
        CHECK_CONTAINS(by_rule(pattern, "x=1;", "x=" + nan + ";").message, "NaN where the baseline has a finite value");
        CHECK(rule_passes(pattern, "x=nan;", "x=" + nan + ";"));
        CHECK_FALSE(rule_passes(pattern, "x=inf;", "x=" + nan + ";"));
        CHECK_FALSE(rule_passes(pattern, "x=1;", "x=1;\nx=" + nan + ";"));
    }
    for (const std::string infinite : {"inf", "+INF", "Infinity", "1.#INF0000", "1.#J"}) {
        CAPTURE(infinite);
        CHECK(rule_passes(pattern, "x=inf;", "x=" + infinite + ";"));
        CHECK_FALSE(rule_passes(pattern, "x=-inf;", "x=" + infinite + ";"));
        CHECK_FALSE(rule_passes(pattern, "x=1;", "x=" + infinite + ";"));
    }
    CHECK(rule_passes("x={{float}}", "x=1", "x=1\nx=information\nx=nano"));
}

TEST_CASE("a NaN is named even after an earlier miss") {
    const assay::row found =
        by_rule("val loss = {{float}}", "val loss = 1\nval loss = 2", "val loss = 3\nval loss = nan");
    CHECK_CONTAINS(found.message, "log line 1, baseline line 1: val loss is 3, expected 1");
    CHECK_CONTAINS(found.message, "log line 2, baseline line 2: val loss is nan, expected 2");
}

TEST_CASE("unequal counts give both counts and the first line without a partner") {
    CHECK(by_rule("x={{integer}}", "x=1\n\nx=2\nx=3", "x=1").message ==
          "the log has 1 line, the baseline 3; the first missing one is baseline line 3");
    CHECK_CONTAINS(by_rule("done", "done", "done\ndone").message, "the first extra one is log line 2");
    CHECK_CONTAINS(by_rule("done", "", "").message, "no line of the baseline");
}

TEST_CASE("a line pattern finds what its regular expression does") {
    const std::vector<std::pair<std::string, std::string>> pieces{{"{{integer}}", R"(\s*(-?\d+))"},
                                                                  {"{{float}}", R"(\s*(-?\d*\.?\d+))"},
                                                                  {"1", "1"},
                                                                  {".", R"(\.)"},
                                                                  {" ", " "},
                                                                  {"-", "-"},
                                                                  {"x", "x"}};
    std::mt19937 random(11);
    for (int round = 0; round < 800; ++round) {
        std::string source = random() % 4 == 0 ? "^" : "";
        std::string regex = source;
        for (auto count = 1 + random() % 3; count != 0; --count) {
            const auto& [ours, theirs] = pieces[random() % pieces.size()];
            source += ours;
            regex += theirs;
        }
        const assay::pattern reference(regex);
        for (int i = 0; i < 10; ++i) {
            std::string line(random() % 10, ' ');
            for (char& c : line) c = "112. -x"[random() % 7];
            std::vector<std::string_view> numbers;
            const auto expected = reference.search(line);
            INFO('"', source, "\" on \"", line, '"');
            const assay::detail::baseline::line_matcher matcher(source, {});
            const bool matched = matcher.match(line, {}, numbers, true);
            REQUIRE((matched || !expected));
            if (source.starts_with('{') || source.ends_with('}')) continue;  // There a number is read whole.
            REQUIRE(matched == expected.has_value());
            for (std::size_t n = 0; n < numbers.size(); ++n) REQUIRE(numbers[n] == *expected->group(n + 1));
        }
    }
}

TEST_CASE("a rule that explodes is an error row, and a long line is not") {
    const std::string digits(200'000, '7');
    CHECK_CONTAINS(by_rule("{{float}}{{float}}{{float}}x", digits + "-x", "").message, "baseline:1: the pattern");
    CHECK(rule_passes("{{float}}x", digits + " 1x", "1x"));
    CHECK(by_lines(digits + " a=1", digits + " a=2").attachments.size() == 1);
}

TEST_CASE("timestamps, durations and rates do not count") {
    for (const auto& pair :
         line_pairs{{"2024-01-02 03:04:05,678 INFO go", "2025-11-12 13:14:15,001 INFO go"},
                    {"[2024-01-02T03:04:05.678Z] go", "[2025-11-12T13:14:15+01:00] go"},
                    {"05/13/2016 15:10:51: go", "12/01/2018 01:00:00: go"},
                    {"Mon Jan  5 10:00:00 2026 go", "Tue Feb 17 11:30:01 2026 go"},
                    {"I0102 03:04:05.678901  1234 a.cc:7] go", "I1112 13:14:15.000001 98765 a.cc:7] go"},
                    {"took 59.5s, in all 900 ms", "took 1m2s, in all 1.2 seconds"},
                    {"done in 3 min 2 s", "done in 50 s"},
                    {"time = 0.0220s; samplesPerSecond = 29081.7", "time = 1.5s; samplesPerSecond = 7"},
                    {"{'train_runtime': 1.5, 'step_time_ms': 3}", "{'train_runtime': 2.5, 'step_time_ms': 4}"},
                    {"9/9 [00:12<00:00, 8.1it/s] eta: 0:01:02", "9/9 [01:30<00:00, 1.2s/it] eta: 0:00:09"},
                    {"1,200.5 samples/sec, tokens/s=9, 3 GB/s", "980.1 samples/sec, tokens/s=7, 4 GB/s"},
                    {"[  9%] a\n\nb ", "[9%]  a\nb"}}) {
        CHECK_MESSAGE(by_lines(pair.first, pair.second).message == "", pair.first);
    }
}

TEST_CASE("in the logs of training frameworks, timings do not count and every other number does") {
    // Each ~ is a timing and each # a result.
    for (const std::string layout : {
             "iteration 5/ 50 | elapsed time per iteration (ms): ~ | throughput per GPU (TFLOP/s/GPU): ~ | lm loss: #",
             "elapsed time per iteration (ms): ~/~ | Tokens per second per GPU (Tok/s/GPU): ~ | grad norm: #",
             "samples per second: ~ | tokens per gpu per second (tgs): ~ | TFLOPs: ~ | learning rate: #",
             "    forward-backward ..........: (~, ~)",
             "loss # rank=0 time (ms) | forward: ~ | backward-allreduce: ~",
             "iter 10: loss #, time ~ms, mfu ~%",
             "iter 0: loss #, time ~ms, mfu -~%",
             "step 1/3 | loss # (+#z)| lr # | ~ ms | ~% bf16 MFU | ~ tok/s",
             "step 4 | loss: # | dt: ~ms | tok/sec: ~ | mfu: ~ | total time: ~m",
             "step: 4  loss:  #  grad_norm: #  memory: #GiB(#%)  tps: ~  tflops: ~  mfu: ~%",
             "completed step: 7, seconds: ~, TFLOP/s/device: ~, Tokens/s/device: ~, loss: #",
             "{'loss': #, 'train_speed(s/it)': ~, 'train_samples_per_second': ~, 'tokens_per_sec_per_gpu': ~}",
             "epoch 001: 5 / 90 loss=#, ppl=#, wps=~, ups=~, wpb=#, bsz=#, gnorm=#, train_wall=~, gb_free=#, wall=~",
             "| epoch 001 | loss # | wps ~ | ups ~ | wpb # | clip # | train_wall ~ | wall ~",
             R"({"loss": "#", "wps": "~", "ups": "~", "wpb": "#", "train_wall": "~", "wall": "~"})",
             "pde=#, wall=#, loss_wall=#, warm_ups=#, # ups",
             "RunningAvgSamplesPerSec=~, MemAllocated=#GB",
             "| epoch 1 | lr # | ms/batch ~ | loss # | ppl #",
             "Epoch: [0][10/50]\tTime  ~ ( ~)\tLoss # (#)",
             "Train: 0 Loss: # (#)  Time: ~s, ~/s  (~s, ~/s)  LR: #",
             "loss # mfu ~% acc #% MFU ~% loss # tps ~",
             "loss #, ~k tok/s, Time (s): ~, latency [us]: ~, 8.1it/s #",
             "error(s): #, loss (min): #, train/loss/min: #, runtime/errors: #, [time]: #, GFLOPs: #",
             "velocity (m/s): #, moving at # m/s, time step: #, loss per token: #, loss/step: #, ms-ssim: #",
             "lr ..........: (#, #) after #",
         }) {
        const auto filled = [&](std::size_t changed) {
            std::string line;
            for (std::size_t i = 0; i < layout.size(); ++i) {
                const bool is_number = layout[i] == '~' || layout[i] == '#';
                line += !is_number ? layout.substr(i, 1) : i == changed ? "987.25" : "12.5";
            }
            return line;
        };
        for (std::size_t i = 0; i < layout.size(); ++i) {
            if (filled(i) == filled(layout.size())) continue;
            CHECK_MESSAGE(by_lines(filled(layout.size()), filled(i)).message.empty() == (layout[i] == '~'), filled(i));
        }
    }
    CHECK(by_lines("tps: 980 loss 1", "tps: 10,050 loss 1").message == "");
}

TEST_CASE("a pattern is compared wherever it matches on a line") {
    const std::string loss = "loss={{float,tolerance=2%}}";
    CHECK(rule_passes(loss, "val_loss=0.6 loss=0.5", "val_loss=0.61 loss=0.505"));
    CHECK_CONTAINS(by_rule(loss, "val_loss=0.6 loss=0.5", "val_loss=0.6 loss=9.9").message,
                   ": loss is 9.9, expected 0.5");
    CHECK_CONTAINS(by_rule(loss, "loss=0.5 val_loss=0.6", "loss=0.5 val_loss=nan").message, ": val_loss is nan");
    CHECK_CONTAINS(by_rule(loss, "val_loss=0.6 loss=0.5", "val_loss=0.6 loss=None").message,
                   "matches 1 time, expected 2");
    CHECK(rule_passes(" " + loss, "1 val_loss=0.6 loss=0.5", "1 val_loss=9 loss=0.5"));
    CHECK(rule_passes("^" + loss, "loss=0.5 val_loss=0.6", "loss=0.5 val_loss=9"));
    CHECK_FALSE(rule_passes("|{{float}}|", "|1|2|3|", "|1|9|3|"));
    CHECK_FALSE(rule_passes("{{float}} dB", "1 dB, 2 dB", "1 dB, 3 dB"));
    CHECK(rule_passes("{{integer}}:{{float,tolerance=1}}", "1:5 2:5", "1:6 2:6"));
    CHECK_FALSE(rule_passes("{{integer}}:{{float,tolerance=1}}", "1:5 2:5", "1:5 3:5"));
    CHECK(rule_passes("done", "done", "done done"));
    CHECK_FALSE(rule_passes(loss, "loss=0.5", "val_loss=0.5 loss=9.9"));
}

TEST_CASE("a difference is named as its line names it") {
    for (const auto& [lead, named] : line_pairs{{"INFO epoch 2 train/loss=", "train/loss is"},
                                                {"5/ 50 | lm loss: ", "lm loss is"},
                                                {"step 7: train loss 4.0, val loss ", "val loss is"},
                                                {"{'grad_norm': ", "grad_norm is"},
                                                {"| memory (MB): ", "memory (MB) is"},
                                                {"epoch 1 of ", "found"},
                                                {"[1, ", "found"},
                                                {std::string(70, 'a') + "=", "found"}}) {
        CHECK_CONTAINS(by_lines(lead + "2", lead + "3").message, ("line 1: " + named + " 3, expected 2").c_str());
    }
    CHECK_CONTAINS(by_lines("status: ok", "status: bad").message, R"(status is "bad", expected "ok")");
}

TEST_CASE("a failure lists the first lines that differ, and the first for each field") {
    std::string baseline;
    std::string log;
    for (int step = 1; step <= 50; ++step) {
        baseline += "step " + std::to_string(step) + " loss=1 norm=1\n";
        log += "step " + std::to_string(step) +
               (step <= 10   ? " loss=1"
                : step == 45 ? " loss=nan"
                             : " loss=2") +
               (step < 30 ? " norm=1\n" : " norm=3\n");
    }
    const assay::row found = by_lines(baseline, log);
    for (int line = 1; line <= 50; ++line) {
        const bool listed = found.message.find("log line " + std::to_string(line) + ",") != std::string::npos;
        CHECK_MESSAGE(listed == ((line >= 11 && line <= 15) || line == 30 || line == 45), line);
    }
    CHECK_CONTAINS(found.message, "40 of 50 pairs differ (loss in 40, norm in 21)");
    CHECK(found.cells.back() == assay::value(std::vector<std::string>{"loss", "norm"}));
}

TEST_CASE("a result is never taken for a timing") {
    for (const auto& pair : line_pairs{{"max 3 min 1", "max 4 min 1"},
                                       {"loss 0.5 tokens/s 1200", "loss 0.9 tokens/s 1200"},
                                       {"loss=0.5 ms=12", "loss=0.9 ms=12"},
                                       {"loss 0.5 time 3", "loss 0.9 time 3"},
                                       {"eta = 0.3 beta=1", "eta = 0.1 beta=1"},
                                       {"time constant = 2499 samples", "time constant = 25 samples"},
                                       {"5 steps, 25M params", "5 steps, 26M params"},
                                       {"x[10:20] of 10/20/30", "x[10:21] of 10/20/30"},
                                       {"10:00:00 12 errors", "10:00:00 13 errors"},
                                       {"Sun Jan  5 10:00:00 12 errors", "Sun Jan  5 10:00:00 13 errors"}}) {
        CHECK_MESSAGE(by_lines(pair.first, pair.second).verdict == assay::verdict::fail, pair.first);
    }
}

TEST_CASE("line by line, a tolerance is for numbers and not for names") {
    const assay::line_check_options loose{.rtol = 0.5};
    CHECK(by_lines("loss -2 nan", "loss -3 NaN", loose).verdict == assay::verdict::pass);
    CHECK_CONTAINS(by_lines("loss 2", "loss 3.5", loose).message, "off by 1.5, which is 0.5 over the limit of 1");
    CHECK_CONTAINS(by_lines("1\n2", "1\nnan", loose).message, "NaN where the baseline has a finite value");
    CHECK_CONTAINS(by_lines("conv10", "conv11", loose).message, "found \"conv11\", expected \"conv10\"");
    CHECK_CONTAINS(by_lines("v 1.2.30", "v 1.2.3", loose).message, "found \"1.2.3\"");
    CHECK_CONTAINS(by_lines("a b", "a").message, "found the line's end");
    CHECK(by_lines("a\nb", "a\nDEBUG 1\nb", {.ignore = {"^DEBUG.*"}}).verdict == assay::verdict::pass);
}

TEST_CASE("line by line, an added or lost line leaves the rest paired") {
    const auto steps = [](int first, int last, const std::string& loss = "0.5") {
        std::string text;
        for (int step = first; step <= last; ++step) text += "step " + std::to_string(step) + " loss " + loss + "\n";
        return text;
    };
    CHECK(by_lines(steps(1, 9), steps(1, 3) + "retrying\n" + steps(4, 9)).message ==
          "the log has 10 lines, the baseline 9; the first extra one is log line 4");
    CHECK(by_lines(steps(1, 900), steps(1, 3) + steps(804, 900)).message ==
          "the log has 100 lines, the baseline 900; the first missing one is baseline line 4");
    CHECK(by_lines(steps(1, 9), "hello\n" + steps(1, 8)).message ==
          "the log has 9 lines, the baseline 9; the first extra one is log line 1; "
          "the first missing one is baseline line 9");
    CHECK(by_lines(steps(1, 9), steps(1, 3) + "oops\n" + steps(5, 9)).message ==
          "log line 4, baseline line 4: found \"oops\", expected \"step\"");
    CHECK_CONTAINS(by_lines(steps(1, 9), "hello\n" + steps(1, 9, "0.7")).message,
                   "log line 2, baseline line 1: loss is 0.7, expected 0.5");
}

TEST_CASE("realigning never passes logs that differ, and accounts for every line") {
    std::mt19937 random(5);
    for (int round = 0; round < 150; ++round) {
        std::array<std::string, 2> logs;
        for (std::string& log : logs) {
            for (auto count = 1 + random() % 4; count != 0; --count) log += {"a12"[random() % 3], '\n'};
        }
        INFO(logs[0], " and ", logs[1]);
        const assay::row found = by_lines(logs[0], logs[1]);
        REQUIRE((found.verdict == assay::verdict::pass) == (logs[0] == logs[1]));
        REQUIRE(found.cell(0) == logs[0].size() / 2);
        REQUIRE(found.cell(1) == logs[1].size() / 2);
    }
}

TEST_CASE("a log that changes after it was looked at cannot be copied to the baseline") {
    const support::scratch_folder folder;
    const std::filesystem::path baseline = folder.write("baseline", "old\n");
    const assay::detail::baseline::rereadable_file log(folder.write("log", "the whole run\n"));
    folder.write("log", "the");
    CHECK_CONTAINS(support::error_of([&] { log.copy_to(assay::detail::replacement(baseline).content()); }),
                   "while it was being read");
}

TEST_CASE("a request finds a folder's rules and its best baseline, and may create that") {
    const support::scratch_folder folder;
    const auto log = folder.write("run.log", "loss=0.51\n");
    folder.write("test/baseline.txt", "loss=0.5\n");
    assay::check_request request{.test = folder / "test", .platform = {{"device", "gpu"}}};
    CHECK(assay::run_check(log, request, assay::report{}).outcome() == assay::verdict::fail);

    const auto rules =
        folder.write("test/testcases.yaml", "testCases: {a: {patterns: ['loss={{float,tolerance=5%}}']}}");
    CHECK(assay::choose_check_files(request).rules == rules);
    CHECK(assay::run_check(log, request, assay::report{}).outcome() == assay::verdict::pass);
    const auto best = folder.write("test/baseline.gpu.txt", "loss=0.4\n");
    CHECK(assay::choose_check_files(request).baseline.path == best);

    request.rtol = 0.5;
    CHECK_CONTAINS(support::error_of([&] { assay::choose_check_files(request); }), "rules hold their own tolerances");
    assay::run_check(log, {.test = folder.path(), .axes = {{"arch", "arm"}}, .update = true}, assay::report{});
    CHECK(std::filesystem::exists(folder / "baseline.arm.txt"));
}

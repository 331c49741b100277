/// Names each skipped case, which doctest only counts, in the form that Python's unittest uses.
#include <doctest/doctest.h>

#include <ostream>

namespace {

class skip_listener : public doctest::IReporter {
public:
    explicit skip_listener(const doctest::ContextOptions& options) : out_(*options.cout) {}

    void test_case_skipped(const doctest::TestCaseData& test) override {
        if (test.m_skip) out_ << test.m_name << " ... skipped\n";  // Not those that a filter left out.
    }

    void report_query(const doctest::QueryData&) override {}
    void test_run_start() override {}
    void test_run_end(const doctest::TestRunStats&) override {}
    void test_case_start(const doctest::TestCaseData&) override {}
    void test_case_reenter(const doctest::TestCaseData&) override {}
    void test_case_end(const doctest::CurrentTestCaseStats&) override {}
    void test_case_exception(const doctest::TestCaseException&) override {}
    void subcase_start(const doctest::SubcaseSignature&) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData&) override {}
    void log_message(const doctest::MessageData&) override {}

private:
    std::ostream& out_;
};

}  // namespace

DOCTEST_REGISTER_LISTENER("skips", 1, skip_listener);

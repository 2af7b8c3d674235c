// An answer's facts are the statuses of its claims.
function fits(statuses, { show }) {
  const faulty = statuses.some((status) => status !== "supported" && status !== "waived");
  const tests = { all: true, faulty, passed: !faulty && statuses.length > 0, empty: statuses.length === 0 };
  return tests[show] ?? statuses.includes(show);
}

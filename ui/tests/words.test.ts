import { expect, test } from "vitest";
import { setLocale, t } from "../src/words";

test("Chinese is spaced by what a value starts and ends with", async () => {
  await setLocale("zh-CN");
  for (const pattern of ["共享{names}的副本", "共享 {names} 的副本"]) {
    expect(t(pattern, { names: "2 个技能" })).toBe("共享 2 个技能的副本");
    expect(t(pattern, { names: "提取PDF" })).toBe("共享提取PDF 的副本");
  }
});

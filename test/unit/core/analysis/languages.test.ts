import fc from "fast-check";
import { expect, test } from "vitest";
import { ENGLISH, GERMAN, marksOf, siteOf, siteOn } from "../../../support/memory-site.ts";
import { holds } from "../../../support/property.ts";

test.each([
  ["de", "Die Häuser am See", "Haus", "Häuser"],
  ["de", "Die Größe der Datei", "groesse", "Größe"],
  ["fr", "Un gâteau simple", "gateaux", "gâteau"],
  ["fr", "Un gâteau simple".normalize("NFD"), "gâteau", "gâteau".normalize("NFD")],
  ["fr", "Voir l’installation", "installer", "installation"],
  ["es", "La configuración del sistema", "configuraciones", "configuración"],
  ["ru", "Настройка серверов", "сервер", "серверов"],
  ["tr", "İİİ İstanbul şehri", "istanbul", "İstanbul"],
  ["el", "Η ΟΔΟΣ μας", "οδός", "ΟΔΟΣ"],
  ["ar", "قرأت الكِتَاب اليوم", "كتاب", "الكِتَاب"],
  ["en", "A Ｆｕｌｌ\u00adwidth ﬁle", "file", "ﬁle"],
  ["zh", "系统支持离线全文搜索功能", "全文搜索", "全文搜索"],
  ["zh", "系统支持离线全文搜索功能", "线全", "线全"],
  ["zh", "我的猫很好", "猫", "猫"],
  ["ja", "ここで検索の設定を変える", "検索", "検索"],
  ["ja", "そのｻｰﾊﾞｰを止める", "サーバー", "ｻｰﾊﾞｰ"],
  ["ko", "검색을 설정합니다", "검색", "검색"],
  ["th", "ระบบค้นหาข้อความ", "ค้นหา", "ค้นหา"],
])("in %s, %s is found by %s and marked at %s", async (language, text, query, marked) => {
  const results = await (await siteOf([text, "zzz"], { language })).search(query);
  expect([results.hits.length, marksOf(results)]).toEqual([1, [marked]]);
});

test("any stretch of Chinese finds every page that has it, and in quotes no other", async () => {
  const text = (maxLength) =>
    fc.string({ unit: fc.constantFrom(..."迴圈檔案函式"), minLength: 2, maxLength });
  await holds(
    fc.asyncProperty(fc.array(text(12), { minLength: 1, maxLength: 8 }), text(4), async (texts, query) => {
      const { ids } = await siteOf(texts, { language: "zh-TW" });
      const expected = texts.flatMap((text, at) => (text.includes(query) ? "ABCDEFGH"[at] : []));
      expect([...(await ids(query))]).toEqual(expect.arrayContaining(expected));
      expect([...(await ids(`"${query}"`))].sort()).toEqual(expected);
    }),
  );
});

test("the English half of a translated page is stemmed as English", async () => {
  const { search } = await siteOf([`${GERMAN} ${ENGLISH}`, GERMAN], { language: "de" });
  const results = await search("fetching machines");
  expect([results.hits.length, marksOf(results)]).toEqual([1, ["fetched", "machine"]]);
});

test("the language being read is searched, and the others only if it has nothing or on request", async () => {
  const pages = [
    { language: "en", text: "Debian houses" },
    { language: "de", text: "Debian Häuser" },
  ];
  const { site, search, ids } = await siteOf(pages, { reading: "de-AT" });
  expect(site.languages).toEqual(["en", "de"]);
  expect(await search("debian")).toMatchObject({ languages: ["de"], hits: [{ id: "B", language: "de" }] });
  expect(await search("houses")).toMatchObject({ languages: ["en", "de"], hits: [{ id: "A" }] });
  expect(await ids("debian", { languages: ["en-GB"] })).toBe("A");
  expect(await ids("debian", { languages: "all" })).toHaveLength(2);
  await expect(search("debian", { languages: ["fr"] })).rejects.toThrow("one of en, de");
});

test("a phrase may begin or end with one character of a longer run", async () => {
  const { ids } = await siteOf(["参见第3章的说明", "第二章有3节", "使用Git提交"], { language: "zh" });
  expect([await ids('"第3章"'), await ids('"用Git"')]).toEqual(["A", "C"]);
});

test("where the other languages cannot be read, the page's own still answers", async () => {
  const pages = [
    { language: "en", text: "Debian houses" },
    { language: "de", text: "Debian Häuser" },
  ];
  const { source } = await siteOf(pages);
  const { search } = await siteOn({ ...source, rules: () => Promise.reject(new Error("Offline.")) }, "en");
  expect(await search("debian volcano orchid")).toMatchObject({
    hits: [{ id: "A" }],
    shortfall: { code: "network" },
  });
});

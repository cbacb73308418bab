import{Aa as f,Ha as x,Ja as b,Qa as h,Ta as y,a as g,qb as v}from"./shared-17.js";var _={comma_decimal:"en-US",decimal_comma:"de",space_comma:"fr",quote_decimal:"de-CH"},k={DMY:"en-GB",MDY:"en-US",YMD:"sv-SE"},m=new Map;function s(t,e,n){let r=JSON.stringify([t.name,e,n]);return m.has(r)||m.set(r,new t(e,n)),m.get(r)}function a({locale:t},e,n={}){let r=t.number_format,o=r==="system"?void 0:_[r]??t.language,i=r==="none"?{useGrouping:!1}:{};return s(Intl.NumberFormat,o,{...n,...i}).format(e)}function F(t,e,n){return`${a(t,e)} ${n}${e===1?"":"s"}`}function I(t,e,n){return n&&/^[A-Z]{3}$/.test(n)?a(t,Number(e),{style:"currency",currency:n}):`${a(t,Number(e),{minimumFractionDigits:2})} ${n??""}`.trim()}var H=[["megabyte",1e6],["kilobyte",1e3]];function O(t,e){let[n,r]=H.find(([,o])=>e>=o)??["byte",1];return a(t,e/r,{style:"unit",unit:n,maximumFractionDigits:1})}var T=[["day",864e5],["hour",36e5],["minute",6e4],["second",1e3]];function $(t,e){let[n,r]=T.find(([,i])=>e>=i)??["millisecond",1],o=r>1?1:0;return a(t,Math.max(e,0)/r,{style:"unit",unit:n,maximumFractionDigits:o})}function c({locale:t},e,n){let r=k[t.date_format],o=t.date_format==="system"?void 0:t.language,i=r?{timeZone:n}:{timeZone:n,dateStyle:"medium"};return s(Intl.DateTimeFormat,r??o,i).format(e)}function C(t,e){let n=new Date(e);return Number.isNaN(n.getTime())?e:c(t,n,"UTC")}function E({locale:t},e){let n={month:"short",year:"numeric",timeZone:"UTC"};return s(Intl.DateTimeFormat,t.language,n).format(new Date(e))}function M(t,e){if(!e)return"";let{language:n,time_format:r,time_zone:o}=t.locale,i=o==="server"?t.config.time_zone:void 0,w={12:"h12",24:"h23"}[r],D={timeStyle:"medium",timeZone:i,hourCycle:w},u=new Date(e),p=s(Intl.DateTimeFormat,r==="system"?void 0:n,D).format(u),d=c(t,u,i);return d===c(t,new Date,i)?p:`${d}, ${p}`}var S=f`
  :host { container-type: inline-size; }
  .page { max-width: 1400px; margin: auto; padding: 8px 16px 16px; }
  .subpages { display: flex; overflow-x: auto; border-bottom: var(--line); }
  .subpages a {
    padding: 10px 16px; white-space: nowrap; font-weight: 500; color: var(--secondary-text-color);
    border-bottom: 2px solid transparent; outline-offset: -2px;
  }
  .subpages a[aria-current="page"] { color: var(--primary-color); border-color: currentColor; }
  .search { flex: 1 1 200px; }
  .chip {
    min-height: 32px; padding: 0 12px; border-radius: 8px; font-weight: 400; color: inherit;
    border: var(--line); background: var(--card-background-color);
  }
  .chip[aria-pressed="true"] {
    border-color: var(--primary-color);
    background: color-mix(in srgb, var(--primary-color) 16%, var(--card-background-color));
  }
  .columns { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 12px; align-items: start; }
  .tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); gap: 12px; }
  .columns.menu { grid-template-columns: 260px minmax(0, 1fr); }

  /* A list is a card of items. The link or button that an item is about covers all of it. */
  .list { overflow: hidden; }
  .item, .list > header, .list > footer { padding: 8px 16px; }
  .item { position: relative; display: flex; align-items: center; gap: 12px; min-height: 52px; }
  .list > * + * { border-top: var(--line); }
  .item:where(:has(.cover)):hover { background: color-mix(in srgb, var(--primary-text-color) 4%, transparent); }
  .item:has([aria-current="true"]) { background: color-mix(in srgb, var(--primary-color) 12%, transparent); }
  .cover, .cover:hover {
    display: block; max-width: 100%; min-height: 0; padding: 0; border-radius: 0; outline: 0;
    background: none; color: inherit; font-weight: 500; text-align: start;
  }
  .cover::after { content: ""; position: absolute; inset: 0; }
  .cover:focus-visible::after { outline: 2px solid var(--primary-color); outline-offset: -2px; }
  .item :is(a, button, input):not(.cover) { position: relative; z-index: 1; }
  .end { flex: none; text-align: end; font-variant-numeric: tabular-nums; }
  .bar { display: flex; height: 6px; border-radius: 3px; overflow: hidden; background: var(--divider-color); }
  .bar > * { background: var(--tone); }

  @container (max-width: 860px) {
    .columns, .columns.menu { grid-template-columns: minmax(0, 1fr); }
    .menu > :first-child.list, .menu > :first-child > .list { max-height: 240px; overflow: auto; }
    .beside { display: none; }
  }
  @container (max-width: 560px) {
    .page { padding: 0 8px 8px; }
    .subpages a { padding: 10px 12px; }
    .item, .list > header { gap: 8px; padding-inline: 12px; }
    .roomy { display: none; }
  }
`,A=[v,S];function N(t,e){return t?.locale!==e?.locale||t?.themes!==e?.themes}var l=class extends x{async attempt(e){try{return await e(),!0}catch(n){return y(this,h(n)),!1}}};g([b({attribute:!1,hasChanged:N})],l.prototype,"hass",2);export{a,F as b,I as c,O as d,$ as e,C as f,E as g,M as h,A as i,l as j};

import{c as i,e as g,f as h}from"./shared-10.js";import{j as c,k as f,l as u}from"./shared-11.js";import{b as p}from"./shared-12.js";import{g as d,j as l}from"./shared-14.js";import{$a as o,Na as m,ua as e,ya as r}from"./shared-15.js";function J(n,t,_=r){let{hass:a}=n,[s]=t.may_change?g(t):[],[$]=p(a,t.waiting_for),y=[t.job_id,t.label&&t.function,t.key,t.attempts>1&&`${t.attempts} attempts`],v=t.started_at&&t.finished_at&&d(a,Date.parse(t.finished_at)-Date.parse(t.started_at));return e`<div class="item">
    ${_}${f(t.state)}
    <div class="grow">
      <div class="clip">
        <a class="cover" style="display: inline" href=${m("jobs","run",t.job_id)}>${t.label??t.function}</a>
        <span class="muted small">${y.filter(Boolean).join(" \xB7 ")}</span>
      </div>
      <div class="clip muted small">${$??t.error??(t.label||t.arguments==="{}"?"":t.arguments)}</div>
      ${t.progress&&!t.finished_at?u(t.progress.done,t.progress.total):r}
    </div>
    <span class="roomy">${c(t.state)}</span>
    <div class="end muted small roomy" style="min-width: 88px">
      ${l(a,t.finished_at??t.started_at??t.created_at)}<br />${v}
    </div>
    ${s?o(i[s].icon,`${i[s].title} ${t.job_id}`,()=>h(n,s,t.job_id,t.label??t.function)):e`<span class="round roomy"></span>`}
  </div>`}export{J as a};

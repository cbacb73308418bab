import{a as i,c as _,d as $}from"./shared-5.js";import{g as c}from"./shared-8.js";import{h as f,i as u,j as h}from"./shared-11.js";import{e as l,h as p}from"./shared-17.js";import{Gb as m,Ub as d,mb as e,qb as r}from"./shared-18.js";function J(n,t,g=r){let{hass:a}=n,[s]=t.may_change?_(t):[],[o]=c(a,t.waiting_for,t.outlook),v=[t.job_id,t.label&&!t.function.startsWith("home.")&&t.function,t.key,t.attempts>1&&`${t.attempts} attempts`,t.on_old_version&&!t.finished_at&&"on an old version"],y=t.started_at&&t.finished_at&&l(a,Date.parse(t.finished_at)-Date.parse(t.started_at));return e`<div class="item">
    ${g}${u(t.state)}
    <div class="grow">
      <div class="clip">
        <a class="cover" style="display: inline" href=${m("jobs","run",t.job_id)}>${t.label??t.function}</a>
        <span class="muted small">${v.filter(Boolean).join(" \xB7 ")}</span>
      </div>
      <div class="${o?"":"clip"} muted small">${o??t.error??(t.label||t.arguments==="{}"?"":t.arguments)}</div>
      ${t.progress&&!t.finished_at?h(t.progress.done,t.progress.total):r}
    </div>
    <span class="roomy">${f(t.state)}</span>
    <div class="end muted small roomy" style="min-width: 88px">
      ${p(a,t.finished_at??t.started_at??t.created_at)}<br />${y}
    </div>
    ${s?d(i[s].icon,`${i[s].title} ${t.job_id}`,()=>$(n,s,t.job_id,t.label??t.function)):e`<span class="round roomy"></span>`}
  </div>`}export{J as a};

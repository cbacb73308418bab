import{c as i,e as $,f as g}from"./shared-4.js";import{h as f,i as u,j as h}from"./shared-5.js";import{g as c}from"./shared-10.js";import{e as d,h as p}from"./shared-16.js";import{Da as e,Ha as r,Xa as o,jb as l}from"./shared-17.js";function J(n,t,_=r){let{hass:a}=n,[s]=t.may_change?$(t):[],[m]=c(a,t.waiting_for,t.outlook),y=[t.job_id,t.label&&!t.function.startsWith("home.")&&t.function,t.key,t.attempts>1&&`${t.attempts} attempts`],v=t.started_at&&t.finished_at&&d(a,Date.parse(t.finished_at)-Date.parse(t.started_at));return e`<div class="item">
    ${_}${u(t.state)}
    <div class="grow">
      <div class="clip">
        <a class="cover" style="display: inline" href=${o("jobs","run",t.job_id)}>${t.label??t.function}</a>
        <span class="muted small">${y.filter(Boolean).join(" \xB7 ")}</span>
      </div>
      <div class="${m?"":"clip"} muted small">${m??t.error??(t.label||t.arguments==="{}"?"":t.arguments)}</div>
      ${t.progress&&!t.finished_at?h(t.progress.done,t.progress.total):r}
    </div>
    <span class="roomy">${f(t.state)}</span>
    <div class="end muted small roomy" style="min-width: 88px">
      ${p(a,t.finished_at??t.started_at??t.created_at)}<br />${v}
    </div>
    ${s?l(i[s].icon,`${i[s].title} ${t.job_id}`,()=>g(n,s,t.job_id,t.label??t.function)):e`<span class="round roomy"></span>`}
  </div>`}export{J as a};
